"""Where the nodes of a graph go in a picture. It knows geometry, and nothing of drawing."""
