"""The files that go with a master."""

import ast
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from lecturekit.course.code import nodes


def mentioned(source: str) -> set[str]:
    return {node.id for node in nodes(source) if isinstance(node, ast.Name)}


def mentioned_files(sources: Iterable[str], master: Path) -> list[Path]:
    """The data files, folders and modules beside the master that this code names, relative to its folder."""
    names: set[str] = set()
    for node in (node for source in sources for node in nodes(source)):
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
