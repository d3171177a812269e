"""The fitted models of the languages, and how they label lines and words."""
