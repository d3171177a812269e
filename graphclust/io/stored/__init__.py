"""Our own formats for graphs and fitted models, which every later release must still open."""
