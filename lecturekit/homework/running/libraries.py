"""What graded code may read: the system's programs and Python's libraries."""

import site
import sys
import sysconfig
from pathlib import Path

_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system/cpu"]
_SETTINGS = ["ld.so.cache", "alternatives", "fonts", "localtime", "matplotlibrc"]


def libraries(not_from: Path) -> list[Path]:
    """Of any other folder on Python's path, such as a checkout, only what can be imported from it."""
    prefixes = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix)}
    found = [*map(Path, _SYSTEM), *(Path("/etc", name) for name in _SETTINGS)]
    found += [prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64", "share", "pyvenv.cfg")]
    found += map(Path, [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")])

    def covered(path: Path) -> bool:
        return any(path.is_relative_to(each) for each in found)

    for folder in (Path(entry) for entry in sys.path if entry and Path(entry).resolve() != not_from):
        if folder.is_dir() and not covered(folder):
            found += [*folder.glob("*.py"), *(package.parent for package in folder.glob("*/__init__.py"))]
    for name, module in list(sys.modules.items()):  # Editable installs need not be on the path at all.
        if "." not in name and (paths := getattr(module, "__dict__", {}).get("__path__")):
            found += [path for path in map(Path, paths) if path.is_absolute() and not covered(path)]
    return found
