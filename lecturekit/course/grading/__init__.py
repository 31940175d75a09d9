"""`lecturekit grade`: rerun the code of each submission against the tests of the master."""
