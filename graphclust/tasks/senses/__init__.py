"""Word senses. `inducer` holds the estimator, and `mixture` and `classic` its two methods."""
