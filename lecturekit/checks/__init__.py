"""Exercises and questions that check themselves. They are defined with `define.exercise` and `define.question`."""
