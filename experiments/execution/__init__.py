"""Getting the work done: folds, jobs, the cache, and the processes or cluster that run them."""
