"""A reader, and mostly a writer, for each graph file format. `graph_files` chooses among them."""
