"""The clusters' colours, which every plot, table and report shares."""

#: Six colours of Okabe and Ito's palette, and three more that stay as far from the rest under simulated
#: protanopia, deuteranopia and tritanopia. Colours repeat after that, so place and text always name a
#: cluster too.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#785ef0", "#b9ac70", "#882255")
GREY = "#8a8f98"  # for what is in no cluster, and for asides; legible on white and on black


def color_of(cluster: int) -> str:
    """The colour of a cluster number, which may be -1."""
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]
