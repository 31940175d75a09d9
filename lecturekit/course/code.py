"""What a cell's code defines and needs, without running it."""

import ast
import functools
import re
import symtable
import threading
import warnings
from collections.abc import Iterator

# Before 3.11.8 the parser keeps its depth in state that threads share.
_PARSER = threading.Lock()
_remembered = functools.lru_cache(maxsize=512)


def _as_python(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(re.sub(r"^\s*%%(time|capture|prun)\b.*", "", source))


def statements(source: str) -> list[ast.stmt]:
    """With IPython's own syntax turned into Python. Empty if the code does not parse."""
    for rewrite in (str, _as_python):
        try:
            with _PARSER, warnings.catch_warnings(action="ignore"):
                return ast.parse(rewrite(source)).body
        except (SyntaxError, ValueError, RuntimeError, MemoryError):
            continue
    return []


def nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def _at_top_level(source: str) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = list(statements(source))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(
            node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension
        ):
            waiting += ast.iter_child_nodes(node)


@_remembered
def defined(source: str) -> frozenset[str]:
    """The global names that it binds."""
    names = set()
    for node in _at_top_level(source):
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
    return frozenset(names)


def altered(source: str) -> set[str]:
    """The global names whose values it may change in place: `a[0] = 1`, `a.b = 1` or `a.append(1)`."""
    names = set()
    for node in _at_top_level(source):
        match node:
            case (
                ast.Subscript(ctx=ast.Store(), value=root)
                | ast.Attribute(ctx=ast.Store(), value=root)
                | ast.Expr(ast.Call(ast.Attribute(value=root)))
            ):
                while isinstance(root, ast.Subscript | ast.Attribute):
                    root = root.value
                names |= {root.id} if isinstance(root, ast.Name) else set()
    return names


@_remembered
def needed(source: str) -> frozenset[str]:
    """The global names that it reads, inside its functions too, and does not bind."""
    try:
        waiting = [symtable.symtable("\n".join(map(ast.unparse, statements(source))), "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError):
        return frozenset()
    names: set[str] = set()
    while waiting:
        names |= {s.get_name() for s in waiting[-1].get_symbols() if s.is_global() and s.is_referenced()}
        waiting += waiting.pop().get_children()
    return frozenset(names - defined(source) - {"get_ipython", "display"})


def imports(source: str) -> str:
    return "\n".join(ast.unparse(s) for s in statements(source) if isinstance(s, ast.Import | ast.ImportFrom))
