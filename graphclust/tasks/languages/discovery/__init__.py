"""Finding the languages. `learning` runs the default method, and `search` is its main loop."""
