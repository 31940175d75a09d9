"""Timings and measurements, each beside its peer in the same run. `make bench` runs them."""
