import pytest
from hypothesis import HealthCheck, settings

from graphclust.core.distributed import connect

# Seeded and quick. No deadline, since a first call compiles its kernel.
settings.register_profile(
    "graphclust",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("graphclust")


@pytest.fixture(scope="session")
def client():
    """A Dask cluster of two worker processes on loopback."""
    with connect("local", 2) as client:
        yield client
