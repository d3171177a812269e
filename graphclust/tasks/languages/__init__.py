"""Language separation. `separator` holds the estimator, and `discovery/` the default method."""
