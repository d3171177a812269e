"""Tables with a header, in each format. `table_files` chooses among them."""
