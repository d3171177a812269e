"""Document topics. `clusterer` holds the estimator, `features` its vectors and `topics` its methods."""
