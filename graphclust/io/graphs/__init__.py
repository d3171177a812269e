"""Graph files: a reader, and mostly a writer, for each format. `graph_files` chooses among them."""
