import functools
import os
import re
from types import SimpleNamespace

# One thread for each test process and kernel: they already run side by side.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")

import pytest

from lecturekit.course import worked
from lecturekit.course.edition import learner_edition
from lecturekit.course.files import read_notebook
from tools.running import run_here


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a notebook's cells in one process, and the tests that share a run of a lesson in one too."""
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        elif number := re.search(r"(?:/test_|\[)(\d\d)[_.]", item.nodeid):
            item.add_marker(pytest.mark.xdist_group(number[1]))


@functools.cache
def run_learner_edition(number):
    edition = learner_edition(read_notebook(worked.lesson(number)), keep_outputs=False)
    return SimpleNamespace(**run_here(edition))


@pytest.fixture(scope="session")
def run_lesson():
    return lambda name: run_learner_edition(name[:2])


@pytest.fixture(scope="module")
def lesson(request):
    """The variables of the lesson that this test file is named after, once its learner's edition has run."""
    return run_learner_edition(request.path.stem.split("_")[1])
