"""Decision trees over tables of categories and numbers: C4.5 and the trees it is compared with."""
