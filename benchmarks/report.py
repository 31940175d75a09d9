"""Timing, and tables in Markdown."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any


def timed(call: Callable[..., Any], *arguments: Any, repeats: int = 3) -> tuple[float, Any]:
    """The best of a few runs in seconds, and the result. A slow call runs once."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < 2:
        began = time.perf_counter()
        result = call(*arguments)
        times.append(time.perf_counter() - began)
    return min(times), result


def table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
