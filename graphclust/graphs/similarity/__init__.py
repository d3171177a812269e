"""Similarity graphs. `builder` holds the public function, and `index` the search that it runs."""
