"""The helper package of the lecturekit course. Its names, listed in `__init__.pyi`, load on first use."""

import sys

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "ipykernel" in sys.modules:
    from lecturekit.course.kernel import watch

    watch()
