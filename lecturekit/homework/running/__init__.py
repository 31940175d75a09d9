"""The processes that run graded code. `launcher` is the grader's side of them, and the rest is theirs."""
