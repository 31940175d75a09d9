"""Put something under the running cell. Outside a notebook, text is printed and pictures are skipped."""

import html
import re
import sys
from typing import Any


def notebook_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def publish(data: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    if shell := notebook_shell():
        shell.display_pub.publish(data, metadata)


def say(title: str, text: str, color: str = "#0072B2", code: bool = False) -> None:
    if not notebook_shell():
        print(f"{title}\n{text}")
    body = html.escape(text)
    body = f"<pre>{body}</pre>" if code else re.sub(r"`([^`\n]+)`", r"<code>\1</code>", body)
    page = (
        f'<div class="tex2jax_ignore mathjax_ignore" style="border-left: 5px solid {color}; padding: 0.3em 0.8em; '
        f'white-space: pre-wrap"><strong>{html.escape(title)}</strong><br>{body}</div>'
    )
    publish({"text/plain": f"{title}\n{text}", "text/html": page})
