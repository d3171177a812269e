"""The default limits on input. Each is far above real use, and has a flag that raises it."""

MAX_LINE_LENGTH = 100_000_000  # characters; a long novel saved as one line has about three million
MAX_NESTING = 100  # levels of JSON, GML or XML; real files use fewer than ten
MAX_NODES = 10_000_000  # as a header declares them: a few bytes of header must not claim all memory
