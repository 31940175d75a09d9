"""A folder for each lesson, named after its notebook and private to it."""
