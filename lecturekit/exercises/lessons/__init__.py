"""One module per lesson, named after its notebook, each with a list called EXERCISES."""
