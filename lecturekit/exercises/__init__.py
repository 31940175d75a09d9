"""Self-checking exercises: the checker, and in `lessons/` the cases and known mistakes of each."""
