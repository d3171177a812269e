"""The lines of a summary that show which repeated text was discounted."""

from collections.abc import Sequence

SHOWN, LONGEST = 3, 90  # passages, and characters of each


def passage_remarks(passages: Sequence[tuple[str, int]], item: str) -> list[str]:
    """The commonest `passages`, each with its number of items."""
    from graphclust.core.overview import counted

    remarks = []
    for text, n_items in passages[:SHOWN]:
        shown = text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
        remarks.append(f'Discounted in {counted(n_items, item)}: "{shown}"')
    if len(passages) > SHOWN:
        remarks.append(f"Further passages that were discounted: {len(passages) - SHOWN:,}.")
    return remarks + ["--keep-litter counts all the text."] * bool(passages)
