"""What a cell's code defines and mentions, without running it."""

import ast
import re
import shutil
import symtable
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath


def statements(source: str) -> list[ast.stmt]:
    """Empty if the code does not parse. Lines of IPython magic are passed over."""
    for text in (source, re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", source)):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return []


def _nodes(source: str) -> Iterator[ast.AST]:
    return (node for statement in statements(source) for node in ast.walk(statement))


def defined(source: str) -> set[str]:
    """The global names that it binds."""
    names: set[str] = set()
    waiting: list[ast.AST] = list(statements(source))
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias(name=name, asname=alias):
                names.add(alias or name.partition(".")[0])
            case ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                waiting += ast.iter_child_nodes(node)
    return names


def imports(source: str) -> str:
    return "\n".join(ast.unparse(s) for s in statements(source) if isinstance(s, ast.Import | ast.ImportFrom))


def needed(source: str) -> set[str]:
    """The global names that it reads, inside its functions too, and does not bind."""
    try:
        waiting = [symtable.symtable("\n".join(map(ast.unparse, statements(source))), "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError):
        return set()
    names: set[str] = set()
    while waiting:
        names |= {s.get_name() for s in waiting[-1].get_symbols() if s.is_global() and s.is_referenced()}
        waiting += waiting.pop().get_children()
    return names - defined(source)


def mentioned(source: str) -> set[str]:
    return {node.id for node in _nodes(source) if isinstance(node, ast.Name)}


def mentioned_files(sources: Iterable[str], master: Path) -> list[Path]:
    """The data files, folders and modules beside the master that this code names, relative to its folder."""
    names: set[str] = set()
    for node in (node for source in sources for node in _nodes(source)):
        match node:
            case ast.Constant(value=str(text)) if len(text) < 200 and text.isprintable():
                names.add(text)
            case ast.alias(name=str(module)) | ast.ImportFrom(module=str(module)):
                names |= {f"{module}.py", f"{module.partition('.')[0]}/"}
    paths = {
        Path(name)
        for name in names
        if (p := PurePosixPath(name)).parts and p.parts[0] != "/" and ".." not in p.parts
    }
    return sorted(
        p for p in paths if not p.is_absolute() and p.suffix != ".ipynb" and (master.parent / p).exists()
    )


def copy_files(files: Iterable[Path], master: Path, destination: Path) -> None:
    """Never a notebook, which could be a master or a submission."""
    for path in (master.parent / file for file in files):
        for source in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if source.is_file() and source.suffix != ".ipynb":
                target = destination / source.relative_to(master.parent)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, target)
