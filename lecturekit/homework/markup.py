"""Markdown and LaTeX as HTML and MathML, with no script, no network, and nothing in the text taken as markup."""

import html
import re
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_LONGEST_FORMULA, _LONGEST_TEXT = 5000, 200_000
_ATTRIBUTES = {
    "accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant",
    "maxsize", "minsize", "movablelimits", "rspace", "scriptlevel", "stretchy", "width",
}  # fmt: skip


def _written(element: Element) -> str:
    """The converter's own output leaves the contents of \\text unescaped."""
    tag = element.tag if re.fullmatch(r"m[a-z]+", element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{html.escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES
    )
    text = html.escape(html.unescape(element.text or ""))
    if tag == "mo" and text in "()[]|‖{}" and not element.get("fence") and not element.get("stretchy"):
        attributes += ' stretchy="false"'
    return f"<{tag}{attributes}>{text}{''.join(map(_written, element))}</{tag}>"


def _formula(latex: str, options: Any = None) -> str:
    display = "block" if options is None or options["display_mode"] else "inline"
    # The converter lines up only `align*`, and would expand a macro without limit.
    known = re.sub(
        r"\\(begin|end)\{(aligned|align|split|gathered|gather|eqnarray)\*?\}", r"\\\1{align*}", latex
    )
    known = re.sub(r"\\(begin|end)\{equation\*?\}", "", known)
    try:
        if len(latex) > _LONGEST_FORMULA or re.search(
            r"\\(def|let|(re)?new|Declare)", latex.replace("\\left", "")
        ):
            raise ValueError
        return _written(convert_to_element(known, display=display))
    except Exception:  # It has a dozen kinds of error for LaTeX that it cannot read.
        return f"<code>{html.escape(latex)}</code>"


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["link", "image", "autolink", "reference"])
    .use(dollarmath_plugin, renderer=_formula, double_inline=True, allow_labels=False)
    .use(amsmath_plugin, renderer=_formula)
)


def verbatim(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def prose(text: str) -> str:
    if len(text) > _LONGEST_TEXT:
        return verbatim(text)
    text = (
        re.sub(r"(?s)\\\\?\[(.{1,2000}?)\\\\?\]", r"$$\1$$", text)
        if re.search(r"(?m)(^|\s)\\\\?\[", text)
        else text
    )
    return _MARKDOWN.render(re.sub(r"\\\\?\((.{1,2000}?)\\\\?\)", r"$\1$", text))


def picture(kind: str, data: Any) -> str:
    data = "".join(map(str, data)) if isinstance(data, list) else str(data)
    if kind in ("image/png", "image/jpeg", "image/gif", "image/webp") and re.fullmatch(r"[\w+/=\s]*", data):
        return f'<img alt="A picture from the submission" src="data:{kind};base64,{data}">'
    return ""
