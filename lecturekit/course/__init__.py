"""The learner's side of the course: their folder, its updates, their progress, and the projector."""
