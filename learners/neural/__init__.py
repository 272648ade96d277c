"""The learners that need PyTorch."""
