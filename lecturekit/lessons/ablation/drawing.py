"""The feature extractors of lesson 17's spam filter, and its drawing. An extractor sees only the message."""

import base64
import io
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from email import message_from_string
from email.message import Message
from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from PIL import Image

from lecturekit import style
from lecturekit.datasets import mail

Features = Mapping[str, float]
_KNOWN = frozenset(mail.DICTIONARY)
_VERBS = frozenset("call contact enter open send visit".split())


def _body(message: Message) -> str:
    return str(message.get_payload())


def _sentences(message: Message) -> list[list[str]]:
    visible = re.sub(r"<script>.*?</script>|<[^>]*>", " ", _body(message))
    return [sentence.split() for sentence in visible.lower().split(".")]


def _tokens(message: Message) -> list[str]:
    return [token for sentence in _sentences(message) for token in sentence]


@cache
def _corrected(token: str) -> str | None:
    """The first word in the dictionary that differs from this one in one letter."""
    same_length = (word for word in mail.DICTIONARY if len(word) == len(token))
    return next((word for word in same_length if sum(a != b for a, b in zip(word, token)) == 1), None)


def words(message: Message) -> Features:
    return Counter(token for token in _tokens(message) if token in _KNOWN)


def spelling(message: Message) -> Features:
    return Counter(word for token in _tokens(message) if token not in _KNOWN and (word := _corrected(token)))


def sender(message: Message) -> Features:
    address = re.findall(r"\[(.+?)\]", message["Received"])[0]
    return {"home computer": ".pool." in mail.host_name(address)}


def header(message: Message) -> Features:
    return {"no ID": "Message-ID" not in message, "replies go elsewhere": "Reply-To" in message}


def parser(message: Message) -> Features:
    """The verb of each command, and whether it is negated."""
    commands = Counter[str]()
    for sentence in _sentences(message):
        negated = sentence[:2] == ["do", "not"]
        for verb in _VERBS.intersection(sentence[2:3] if negated else sentence[:1]):
            commands[f"do not {verb}" if negated else verb] += 1
    return commands


def script(message: Message) -> Features:
    """The names that the scripts use. They are read, never run."""
    code = " ".join(re.findall(r"<script>(.*?)</script>", _body(message)))
    return Counter(re.findall(r"\w+", re.sub(r"'.*?'", "", code)))


def image(message: Message) -> Features:
    """How many embedded pictures have the sharp edges of print, and how many do not."""
    pictures = Counter[str]()
    for data in re.findall(r'base64,(.+?)"', _body(message)):
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))), dtype=float)
        pictures["print" if np.abs(np.diff(pixels)).mean() > 40 else "photograph"] += 1
    return pictures


EXTRACTORS: list[Callable[[Message], Features]] = [words, spelling, sender, header, parser, script, image]


def extract(messages: Sequence[str]) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """A row of features for each message, and the names of the columns that each extractor made."""
    parsed = [message_from_string(text) for text in messages]
    tables = {
        read.__name__: pd.DataFrame([dict(read(message)) for message in parsed], dtype=float)
        .fillna(0)
        .add_prefix(f"{read.__name__}: ")
        for read in EXTRACTORS
    }
    return pd.concat(tables.values(), axis=1), {name: list(table) for name, table in tables.items()}


def mistakes_by_kind(ax: Axes, wrong: np.ndarray, baseline_wrong: np.ndarray, kinds: np.ndarray) -> None:
    """Bars for genuine mail and for each kind of spam, with the number of messages misfiled."""
    groups = {"genuine mail": np.isin(kinds, list(mail.GENUINE))}
    groups |= {f"{kind} spam": kinds == kind for kind in mail.SPAM}
    rows = np.arange(len(groups))
    for label, missed, color, width in [
        ("baseline", baseline_wrong, style.PALE, 17),
        ("this filter", wrong, style.BLUE, 9),
    ]:
        counts = [missed[group].sum() for group in groups.values()]
        ax.hlines(rows, 0, counts, color, linewidth=width, label=label)
    ax.set_yticks(rows, list(groups))
    ax.set(xlim=(0, 0.08 * len(kinds)), ylim=(len(groups) - 0.4, -0.6), xlabel="messages misfiled")
    ax.legend()


def error_path(ax: Axes, order: Sequence[str], errors: Sequence[float], removed: int) -> None:
    """The error as the parts go in this order, drawn boldly as far as the number removed."""
    steps, percent = np.arange(len(errors)), 100 * np.array(errors)
    ax.plot(steps, percent, **style.TRUTH)
    ax.plot(steps[: removed + 1], percent[: removed + 1], marker="o", **style.FIT)
    ax.plot(removed, percent[removed], **style.HIGHLIGHT)
    ax.set_xticks(steps, ["full system", *(f"− {part}" for part in order)])
    ax.set(xlim=(-0.3, len(order) + 0.3), ylim=(-1, 22), ylabel="validation error (%)")
    ax.set(xlabel="each part stays out once it is removed")
