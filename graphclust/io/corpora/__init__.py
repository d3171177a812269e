"""Reading the texts of a corpus, and writing them out again by cluster or with tags."""
