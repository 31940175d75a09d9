"""Code too long for a cell, one module per lesson."""
