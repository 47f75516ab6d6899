"""Documents become a sparse matrix and a vocabulary."""
