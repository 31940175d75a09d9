"""Homework: the edition that students get, and grading what they hand in."""
