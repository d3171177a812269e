import pytest
from hypothesis import strategies as st


@pytest.fixture
def file(tmp_path):
    """Write text or bytes, exactly as given, to a file of this name."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def weights():
    """A graph's edges as {"a b": weight}, with the two names in order."""
    return lambda G: {" ".join(sorted(map(str, (u, v)))): w for u, v, w in G.edges(data="weight", default=1)}


@pytest.fixture
def mutations():
    """A strategy for a file's bytes with a few stretches cut out, repeated or replaced."""
    pieces = st.binary(max_size=3) | st.sampled_from(
        [*(bytes([byte]) for byte in b'"\n\r\t ,;[]{}<>&#%*-.0'), b"1e999", b"nan", b"9" * 25, "²".encode()]
    )

    @st.composite
    def mutated(draw, content):
        for _ in range(draw(st.integers(1, 3))):
            start = draw(st.integers(0, len(content)))
            stop = start + draw(st.sampled_from([0, 1, 1, 2, 7, 30, len(content)]))
            content = content[:start] + draw(pieces | st.just(content[start:stop] * 2)) + content[stop:]
        return content

    return mutated
