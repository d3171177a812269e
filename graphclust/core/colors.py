"""The clusters' colours, which every plot, table and report shares."""

#: Six colours of Okabe and Ito's palette, and three more that stay as far from the rest under simulated
#: protanopia, deuteranopia and tritanopia. Colours repeat after that, so place and text always name a
#: cluster too.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#785ef0", "#b9ac70", "#882255")
#: A network's legend names clusters by colour, so it goes on with these darker ones before it repeats.
FURTHER = ("#8c510a", "#6a9f1f", "#3d4a5c", "#e7298a", "#0fa3b1", "#332288", "#c1272d", "#c9b800", "#005a32")
GREY = "#8a8f98"  # for what is in no cluster, and for asides; legible on white and on black
#: For numbers, from low to high. It grows steadily lighter, so it reads in grey.
RAMP = ("#3b2f7f", "#2f6c9e", "#25a08c", "#86c95a", "#f6e13d")


def color_of(cluster: int) -> str:
    """The colour of a cluster number, which may be -1."""
    return GREY if cluster < 0 else PALETTE[cluster % len(PALETTE)]


def distinct_color(cluster: int) -> str:
    """`color_of`, from twice as many colours."""
    return GREY if cluster < 0 else (PALETTE + FURTHER)[cluster % len(PALETTE + FURTHER)]


def ramp_color(share: float) -> str:
    """The colour at this share of the way along `RAMP`, from 0 to 1."""
    place = min(max(share, 0), 1) * (len(RAMP) - 1)
    step = min(int(place), len(RAMP) - 2)
    pairs = zip(channels(RAMP[step]), channels(RAMP[step + 1]), strict=True)
    return "#" + bytes(round(low + (place - step) * (high - low)) for low, high in pairs).hex()


def channels(color: str) -> tuple[int, ...]:
    """The red, green and blue of a colour such as "#0072b2", each from 0 to 255."""
    return tuple(bytes.fromhex(color[1:]))
