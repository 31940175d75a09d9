"""Run by each new kernel, through PYTHONSTARTUP, so that `kernel.watch` is there before a lesson's first cell.

It may run in a Python that has no lecturekit, and it leaves no name behind.
"""


def _start() -> None:
    import contextlib
    import os
    import sys
    from pathlib import Path

    if "ipykernel" in sys.modules and any(Path(home, "00_start_here.ipynb").exists() for home in (".", "..")):
        with contextlib.suppress(ImportError):
            import lecturekit  # noqa: F401
    if (own := Path(os.environ.get("LECTUREKIT_OWN_STARTUP", ""))).is_file():
        exec(compile(own.read_bytes(), own, "exec"), globals())


globals().pop("_start")()
