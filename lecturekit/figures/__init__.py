"""Live and still figures."""
