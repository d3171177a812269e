"""Speed, memory and quality measurements beside the peers. `make bench` runs them all."""
