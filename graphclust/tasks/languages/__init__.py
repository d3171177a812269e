"""Language separation. `separator` holds the estimator, and `discovery` the outline of the default method."""
