"""Learner copies, progress, homework and grading."""
