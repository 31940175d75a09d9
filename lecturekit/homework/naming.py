"""The paths that a piece of code or prose names."""

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from lecturekit.course import code
from lecturekit.homework.master import imported

_ANY, _LONGEST = "\0", 250


def _folded(node: ast.AST) -> str | None:
    """The path that an expression spells out, with _ANY for each part that it leaves to a variable."""

    def parts(nodes: Iterable[ast.AST]) -> list[str]:
        return [_ANY if (text := _folded(each)) is None else text for each in nodes]

    match node:
        case ast.Constant(value=str(text)):
            return re.sub(r"\{[^{}]*\}|%\d*[sd]", _ANY, text)
        case ast.JoinedStr(values=values):
            return "".join(parts(values))
        case ast.BinOp(left=left, op=ast.Add() | ast.Div() as op, right=right) if _folded(left) or _folded(
            right
        ):
            return ("/" * isinstance(op, ast.Div)).join(parts([left, right]))
        case ast.Call(func=function, args=[_, *_] as given) if re.search(
            r"(path\.|^)join$|Path$", ast.unparse(function)
        ):
            return "/".join(parts(given))
    return None


def _spelled(node: ast.AST) -> Iterator[str]:
    if (text := _folded(node)) is not None:
        yield text
    else:
        for child in ast.iter_child_nodes(node):
            yield from _spelled(child)


def _tidy(text: str) -> str:
    return posixpath.normpath(text.replace("\\", "/"))


@dataclass
class Named:
    """`outright` paths are spelled in code or linked to. Others may be in its `prose`, or fit its `patterns`."""

    outright: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    prose: str = ""
    modules: set[str] = field(default_factory=set)

    def add_code(self, source: str) -> None:
        texts = {
            text
            for statement in code.statements(source)
            for text in _spelled(statement)
            if len(text) < _LONGEST
        }
        self.outright |= {_tidy(text) for text in texts if text and _ANY not in text}
        self.patterns |= {_tidy(text) for text in texts if _ANY in text and text.count(_ANY) <= 3}
        self.modules |= imported(source)
        commands = re.findall(r"(?m)^\s*[%!].*", source)
        self.outright |= {_tidy(word) for command in commands for word in command.split()[1:]}
        self.prose += "\n".join(["", *re.findall(r"#.*|(?s:\"\"\".*?\"\"\")", source)])

    def add_module(self, path: str, source: str) -> None:
        self.add_code(source)
        if package := posixpath.dirname(path).replace("/", "."):  # Its imports may be relative.
            self.modules |= {f"{package}.{name}" for name in imported(source)}

    def add_prose(self, text: str) -> None:
        links = re.findall(
            r"\]\(\s*<?([^)#\n\"<>]+)|(?:src|href)=[\"']([^\"'#]+)|(?m:^\[[^\]]+\]: *(\S+))", text
        )
        self.outright |= {_tidy(unquote("".join(link).strip())) for link in links}
        self.prose += f"\n{text}"

    def names_outright(self, path: str) -> bool:
        packages = {
            ".".join(name.split(".")[:k]) for name in self.modules for k in range(1, name.count(".") + 2)
        }
        module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        return path in self.outright or (path.endswith(".py") and module in packages)

    def fits(self, path: str) -> bool:
        """In a pattern, a variable stands for a number or for a string that the code spells out."""
        value = "(?:" + "|".join([r"\d+", *(re.escape(text) for text in self.outright if text in path)]) + ")"
        return any(re.fullmatch(value.join(map(re.escape, p.split(_ANY))), path) for p in self.patterns)

    def mentions(self, path: str) -> bool:
        """A word with no extension, such as "key", is only a word."""
        return "." in path and bool(
            re.search(rf"(?<![\w/.-])(\./)?{re.escape(path)}(?![\w/-]|\.\w)", self.prose)
        )

    def names(self, path: str) -> bool:
        return self.names_outright(path) or self.fits(path) or self.mentions(path)
