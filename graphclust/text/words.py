"""The mark of a text that a file gives as a list of words."""


class Words(list[str]):
    """Words that are cut out already, as in a treebank, but have yet to be normalised, filtered and stemmed.

    A plain list is what a user's own pipeline has finished with.
    """


class Parsed(Words):
    """The words of a sentence in a treebank. `fields` has the ten CoNLL-U fields of each."""

    fields: list[list[str]]
