"""Simulated e-mail: whole messages with headers and a body, from reserved example domains and addresses."""

import base64
import io
import re
from dataclasses import dataclass
from random import Random

import numpy as np
from PIL import Image

GENUINE = {"note": 0.3, "notice": 0.13, "newsletter": 0.17}
SPAM = {
    "blatant": 0.22,
    "misspelt": 0.04,
    "hijacked": 0.045,
    "phishing": 0.07,
    "redirect": 0.02,
    "picture": 0.004,
}

_CHAT = (
    "the meeting is at noon|the report is ready|thanks for the notes|lunch is in the garden|the train was late|"
    "the draft looks good|the meeting has moved|thanks for the report|the notes are late"
).split("|")
_NEWS = "the shop has moved|our spring range is ready|the garden looks good|our prices are lower".split("|")
_OFFERS = "cheap pills|winner of a cash prize|cheap watches|instant cash loans|free prize|free pills".split(
    "|"
)
_RISKY = "send your password|enter your card number|open the attachment".split("|")
_SAFE = "call the bank|visit our office|contact the help desk".split("|")
DICTIONARY = sorted(set(" ".join([*_CHAT, *_NEWS, *_OFFERS, *_RISKY, *_SAFE, "do not"]).split()))

_SERVERS, _HOMES = "192.0.2.", "203.0.113."
_DOMAINS = "example.com", "example.org", "example.net"
_ROLES = "office", "accounts", "team", "info", "support"
_HARMLESS_SCRIPTS = "document.title = 'News';", "console.log('opened');"
_REDIRECTS = "window.location = 'https://shop.example';", "location.replace('https://offer.example');"


@dataclass(frozen=True)
class Mail:
    """Each message as the text that a server would receive, its label (1 is spam), and the kind it was written as."""

    messages: list[str]
    spam: np.ndarray
    kinds: np.ndarray


def host_name(address: str) -> str:
    """A stand-in for asking the network which machine has this address. Nothing is contacted."""
    number = address.rpartition(".")[2]
    return f"home-{number}.pool.example.net" if address.startswith(_HOMES) else f"mail{number}.example.com"


def _misspell(text: str, rate: float, rng: Random) -> str:
    def garble(word: re.Match[str]) -> str:
        if rng.random() >= rate:
            return word[0]
        place = rng.randrange(1, len(word[0]))
        return word[0][:place] + rng.choice("013xz") + word[0][place + 1 :]

    return re.sub(r"[a-z]{4,}", garble, text)


def _sentences(kind: str, rng: Random) -> list[str]:
    """Most kinds of spam copy the wording of a genuine kind, so that counting words is not enough."""
    if kind in ("notice", "phishing"):
        do, do_not = (_SAFE, _RISKY) if kind == "notice" else (_RISKY, _SAFE)
        sentences = [rng.choice(do), f"do not {rng.choice(do_not)}"]
    else:
        stock = _NEWS if kind in ("newsletter", "redirect", "picture") else _CHAT
        sentences = rng.sample(stock, rng.randint(1, 3))
    if kind in ("blatant", "misspelt"):
        sentences += [_misspell(offer, kind == "misspelt", rng) for offer in rng.sample(_OFFERS, 3)]
    elif rng.random() < 0.05:  # Genuine mail mentions a prize now and then.
        sentences.append(rng.choice(_OFFERS))
    rng.shuffle(sentences)
    return [_misspell(sentence, 0.03, rng).capitalize() + "." for sentence in sentences]


def _picture(lettering: bool, rng: Random) -> str:
    """An embedded PNG: lines of black marks on white, as print is, or smooth shades, as a photograph is."""
    rows, columns = np.ogrid[:12, :24]
    if lettering:
        marks = np.frombuffer(rng.randbytes(rows.size * columns.size), np.uint8).reshape(rows.size, -1) > 127
        pixels = 255 * ~(marks & (rows % 4 > 0))
    else:
        pixels = 128 + 100 * np.sin(rng.uniform(0, 0.3) * rows + rng.uniform(0, 0.3) * columns)
    Image.fromarray(pixels.astype(np.uint8)).save(file := io.BytesIO(), "PNG")
    return f'<img src="data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}">'


def _markup(kind: str, rng: Random) -> list[str]:
    tags = []
    if kind == "redirect" or (kind == "newsletter" and rng.random() < 0.3):
        tags.append(f"<script>{rng.choice(_REDIRECTS if kind == 'redirect' else _HARMLESS_SCRIPTS)}</script>")
    if kind == "picture" or (kind == "newsletter" and rng.random() < 0.3):
        tags.append(_picture(kind == "picture" or rng.random() < 0.03, rng))
    return tags


def _headers(kind: str, subject: str, rng: Random) -> dict[str, str]:
    """A hijacked computer gives itself away twice: by its address, and by its careless mail program."""
    hijacked = kind == "hijacked" or (kind == "blatant" and rng.random() < 0.5)
    network = _HOMES if rng.random() < (0.99 if hijacked else 0.003) else _SERVERS
    domain = rng.choice(_DOMAINS)
    headers = {
        "Received": f"from [{network}{rng.randint(1, 254)}] by mx.example.org",
        "From": f"{rng.choice(_ROLES)}@{domain}",
        "To": "inbox@example.org",
        "Subject": subject,
    }
    if rng.random() < (0.8 if hijacked else 0.01):
        headers["Reply-To"] = f"{rng.choice(_ROLES)}@replies.example"
    if rng.random() > (0.98 if hijacked else 0.002):
        headers["Message-ID"] = f"<{rng.getrandbits(32):08x}@{domain}>"
    return headers


def _message(kind: str, rng: Random) -> str:
    sentences, tags = _sentences(kind, rng), _markup(kind, rng)
    headers, body = _headers(kind, sentences[0].rstrip("."), rng), " ".join(sentences)
    headers["Content-Type"] = "text/html" if tags else "text/plain"
    if tags:
        body = "\n".join([f"<html><body><p>{body}</p>", *tags, "</body></html>"])
    return "".join(f"{name}: {value}\n" for name, value in headers.items()) + f"\n{body}\n"


def simulate(m: int, seed: int = 0) -> Mail:
    """m simulated messages, about 40% of them spam, with the kinds in `GENUINE` and `SPAM` at those rates."""
    rng, rates = Random(seed), GENUINE | SPAM
    kinds = rng.choices(list(rates), list(rates.values()), k=m)
    return Mail(
        [_message(kind, rng) for kind in kinds], np.isin(kinds, list(SPAM)).astype(int), np.array(kinds)
    )
