from hypothesis import HealthCheck, settings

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
