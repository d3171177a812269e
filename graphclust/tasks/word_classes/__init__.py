"""Word classes. `inducer` holds the estimator, and `methods` the two ways in which it finds them."""
