"""Word senses. `inducer` holds the estimator, and `consensus` and `classic` its two methods."""
