"""The kernel that splits the bytes of an edge list into names and numbers."""

import numpy as np

from graphclust.core.jit import inline, kernel, mix
from graphclust.core.types import Array

# What a column's cells have shown, as bits.
FRACTIONAL = 1  # a point or an exponent
LIKE_AN_ID = 2  # digits that a number would not give back, as in 007
HARD = 4  # too many digits or too great an exponent for the kernel, which leaves NaN in the cell

TAB, LINE_FEED, RETURN, SPACE, QUOTE, HASH, PERCENT, PLUS, MINUS, POINT, ZERO = b'\t\n\r "#%+-.0'
SMALL_E = ord("e")
FNV_PRIME = 0x100000001B3
MAX_DIGITS = 18  # that an int64 always holds
EXACT_POWERS = 10.0 ** np.arange(23)  # A float64 holds these exactly.


@kernel
def split_rows(text: Array, delimiter: int, names: Array, numbers: Array, starts: Array, kinds: Array) -> int:
    """Split `text`, which ends with a line feed. Returns the number of rows, or -1 if one is not plain.

    Row r fills ``names[2 * r]`` and ``names[2 * r + 1]`` as `NameTable.number` takes them, ``numbers[r]``
    with its values (-1 for an empty cell), and ``starts[r]`` with their places in `text`.
    """
    at, row = 0, 0
    while at < len(text):
        if (text[at] == HASH or text[at] == PERCENT) and text[at + 1] == SPACE:
            while text[at] != LINE_FEED:
                at += 1
            at += 1
            continue
        at = _skip_spaces(text, at, delimiter)
        for end in range(2):
            stop, name = _end_of_name(text, at, delimiter), 2 * row + end
            if stop < 0:
                return -1
            low, high, rest = _fingerprint(text, at, stop)
            names[name, 0], names[name, 1], names[name, 2], names[name, 3] = at, stop - at, low, high
            names[name, 4] = mix(rest ^ high * np.uint64(FNV_PRIME), low)
            at = _next_cell(text, stop, delimiter)
        for column in range(len(kinds)):
            starts[row, column] = at
            at, numbers[row, column], kind = _read_number(text, at)
            if at < 0 or not _ends_cell(text[at], delimiter):
                return -1
            kinds[column] |= kind
            at = _next_cell(text, at, delimiter)
        at += text[at] == RETURN
        has_source = names[2 * row, 1] > 0
        if text[at] != LINE_FEED or (not has_source and _has_more(names, numbers, row)):
            return -1
        at += 1
        row += has_source
    return row


@inline
def _has_more(names: Array, numbers: Array, row: int) -> bool:
    more = names[2 * row + 1, 1] > 0
    for column in range(numbers.shape[1]):
        more |= numbers[row, column] != -1
    return more


@inline
def _ends_cell(byte: int, delimiter: int) -> bool:
    return (
        (byte == delimiter) | (byte == LINE_FEED) | (byte == RETURN) | ((byte == TAB) & (delimiter == SPACE))
    )


@inline
def _skip_spaces(text: Array, at: int, delimiter: int) -> int:
    while delimiter == SPACE and (text[at] == SPACE or text[at] == TAB):
        at += 1
    return at


@inline
def _next_cell(text: Array, at: int, delimiter: int) -> int:
    return _skip_spaces(text, at + (text[at] == delimiter), delimiter)


@inline
def _end_of_name(text: Array, start: int, delimiter: int) -> int:
    """Where a name ends, or -1 if its quoting is bad or runs over several lines."""
    stop = start
    while text[stop] == QUOTE:  # A doubled quotation mark closes one stretch and opens the next.
        stop += 1
        while text[stop] != QUOTE:
            if text[stop] == LINE_FEED or text[stop] == RETURN:
                return -1
            stop += 1
        stop += 1
    if stop > start and not _ends_cell(text[stop], delimiter):
        return -1
    while not _ends_cell(text[np.uint64(stop)], delimiter):
        stop += 1
    return stop


@inline
def _fingerprint(text: Array, start: int, stop: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """A name's first 16 bytes in two words, and a hash of the rest."""
    low = high = rest = np.uint64(0)
    for i in range(start, min(stop, start + 8)):
        low = low << np.uint64(8) | np.uint64(text[np.uint64(i)])
    for i in range(start + 8, min(stop, start + 16)):
        high = high << np.uint64(8) | np.uint64(text[np.uint64(i)])
    for i in range(start + 16, stop):
        rest = (rest ^ np.uint64(text[np.uint64(i)])) * np.uint64(FNV_PRIME)
    return low, high, rest


@inline
def _read_number(text: Array, start: int) -> tuple[int, float, int]:
    """Read an unsigned decimal number. Returns where it ends (-1 if it is malformed), its value and kind."""
    at, digits, count = _read_digits(text, start, 0, 0)
    if at == start:
        return at, -1.0, 0
    kind = LIKE_AN_ID if at - start > 15 or (text[start] == ZERO and at - start > 1) else 0
    exponent = 0
    if text[at] == POINT:
        point = at + 1
        at, digits, count = _read_digits(text, point, digits, count)
        exponent, kind = point - at, FRACTIONAL
    if text[at] | 32 == SMALL_E:
        sign = -1 if text[at + 1] == MINUS else 1
        first = at + 1 + (text[at + 1] == MINUS or text[at + 1] == PLUS)
        at, power, _ = _read_digits(text, first, 0, 0)
        if not 0 < at - first < 5:
            return -1, 0.0, 0
        exponent, kind = exponent + sign * power, FRACTIONAL
    if count > MAX_DIGITS or abs(exponent) >= len(EXACT_POWERS) or (exponent > 0 and digits >= 2**53):
        return at, np.nan, kind | HARD
    if exponent >= 0:
        return at, digits * EXACT_POWERS[exponent], kind
    return at, _quotient(digits, EXACT_POWERS[-exponent]), kind


@inline
def _read_digits(text: Array, at: int, value: int, count: int) -> tuple[int, int, int]:
    """Append digits to `value`, and count them from the first that is not zero."""
    while ZERO <= text[np.uint64(at)] <= ZERO + 9:
        value = 10 * value + (text[np.uint64(at)] & 15)
        count += (count > 0) | (value != 0)
        at += 1
    return at, value, count


@inline
def _quotient(digits: int, power: float) -> float:
    """Divide with one rounding, although `digits` may be too long for a float64.

    The remainder of a first division is found exactly, by multiplying in halves (Dekker's product).
    """
    rounded = np.float64(digits)
    first = rounded / power
    if digits < 2**53:
        return first
    product = first * power
    (a, b), (c, d) = _halves(first), _halves(power)
    error = ((a * c - product) + a * d + b * c) + b * d
    return first + (((rounded - product) - error) + (digits - np.int64(rounded))) / power


@inline
def _halves(x: float) -> tuple[float, float]:
    """Two numbers of 26 bits each that add up to `x`."""
    scaled = (2.0**27 + 1) * x
    upper = scaled - (scaled - x)
    return upper, x - upper
