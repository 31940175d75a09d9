"""Confine this process with Linux namespaces: its own view of the files, its own processes, and no network.

Nothing here needs privileges. Python has no calls for it before 3.12, and none for mounts, hence ctypes.
"""

import contextlib
import ctypes
import os
import signal
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

_NEW_MOUNTS, _NEW_IPC, _NEW_USER, _NEW_PIDS, _NEW_NETWORK = (
    0x20000,
    0x8000000,
    0x10000000,
    0x20000000,
    0x40000000,
)
_READ_ONLY, _NO_SUID, _NO_DEVICES, _NO_EXEC, _BIND, _RECURSIVE, _PRIVATE = 1, 2, 4, 8, 0x1000, 0x4000, 0x40000
_MOUNT_SETATTR, _AT_CWD, _AT_RECURSIVE, _DETACH = 442, -100, 0x8000, 2
_SET_DEATH_SIGNAL, _SET_DUMPABLE, _SET_SUBREAPER, _SET_NO_NEW_PRIVILEGES = 1, 4, 36, 38
_CAPABILITIES_VERSION = 0x20080522
_DEVICES = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"]


def _call(name: str, *arguments: Any) -> None:
    converted = [os.fsencode(each) if isinstance(each, str | Path) else each for each in arguments]
    converted = [ctypes.c_long(each) if isinstance(each, int) else each for each in converted]
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*converted) < 0:
        raise OSError(number := ctypes.get_errno(), f"{name}: {os.strerror(number)}")


def _set_read_only(path: Path | str, read_only: bool = True) -> None:
    change = struct.pack("4Q", _READ_ONLY * read_only, _READ_ONLY * (not read_only), 0, 0)
    _call("syscall", _MOUNT_SETATTR, _AT_CWD, path, _AT_RECURSIVE * read_only, change, len(change))


def _unshare(kinds: int) -> None:
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _NEW_USER | _NEW_MOUNTS | kinds)
    Path("/proc/self/setgroups").write_text("deny")
    # Never root inside, which would get its powers back with each program that it starts.
    Path("/proc/self/uid_map").write_text(f"{user or 1000} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group or 1000} {group} 1")
    _call("mount", None, "/", None, _RECURSIVE | _PRIVATE, None)


def freeze_files(home: Path) -> None:
    """Make all but `home` read-only. Start a new program next: what is already open can still be changed."""
    _unshare(0)
    _call("mount", home, home, None, _BIND, None)
    _set_read_only("/")
    for writable in (home, "/proc"):
        _set_read_only(writable, False)


def die_with_parent() -> None:
    _call("prctl", _SET_DEATH_SIGNAL, int(signal.SIGKILL), 0, 0, 0)


def adopt_orphans() -> None:
    _call("prctl", _SET_SUBREAPER, 1, 0, 0, 0)


def wait_for_child() -> None:
    """Fork. Only the child returns; the parent holds no pipe, and ends when the child does."""
    if child := os.fork():
        os.closerange(0, 1024)
        while os.wait()[0] != child:
            continue
        os._exit(0)
    die_with_parent()


def _show(path: Path, root: Path) -> None:
    real = path.resolve()
    target = root / real.relative_to("/")
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.mkdir() if real.is_dir() else target.touch()
    _call("mount", real, target, None, _BIND | _RECURSIVE, None)
    _set_read_only(target)


def _link(path: Path, root: Path) -> None:
    """The links that lead to it, such as /lib to /usr/lib."""
    for step in (each for each in [*reversed(path.parents), path] if each.is_symlink()):
        if not os.path.lexists(link := root / step.parent.resolve().relative_to("/") / step.name):
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(step.resolve())


def _build_view(root: Path, shown: Iterable[Path], hidden: Iterable[Path]) -> None:
    """Shorter paths go first, so a secret inside a library is hidden, and a library inside a secret is shown."""
    shown = [path for path in [*shown, *map(Path, _DEVICES)] if path.exists()]
    (unreadable := root / ".unreadable").touch(mode=0)
    covers = []
    entries = {path.resolve(): False for path in hidden} | {path.resolve(): True for path in shown}
    for path, visible in sorted(entries.items(), key=lambda entry: len(entry[0].parts)):
        target = root / path.relative_to("/")
        if visible:
            _show(path, root)
        elif target.is_dir():
            _call("mount", "tmpfs", target, "tmpfs", 0, "size=1m")
            covers.append(target)
        elif target.exists():
            _call("mount", unreadable, target, None, _BIND, None)
            covers.append(target)
    for path in shown:
        with contextlib.suppress(OSError):  # It would lie in a folder that is hidden or read-only.
            _link(path, root)
    for target in covers:
        _set_read_only(target)


def confine(
    root: Path, shown: list[Path], hidden: list[Path], space: int, furnish: Callable[[Path], None]
) -> None:
    """Return in a process that can read `shown` less `hidden`, and write `space` bytes that nobody else sees.

    `furnish` gets the new root while the old files can still be read. When this process's grandparent is killed,
    the kernel ends everything that it started.
    """
    _unshare(_NEW_PIDS | _NEW_NETWORK | _NEW_IPC)
    wait_for_child()
    os.setsid()
    _call("mount", "tmpfs", root, "tmpfs", _NO_SUID | _NO_DEVICES, f"size={space},nr_inodes=200000,mode=755")
    _build_view(root, shown, hidden)
    for folder in ("proc", "tmp", "dev/shm", ".old"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    furnish(root)
    with contextlib.suppress(OSError):  # Some containers allow no second /proc. Little needs it.
        _call("mount", "proc", root / "proc", "proc", _READ_ONLY | _NO_SUID | _NO_DEVICES | _NO_EXEC, None)
    _call("pivot_root", root, root / ".old")
    os.chdir("/")
    _call("umount2", "/.old", _DETACH)
    _call("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("capset", ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION, 0)), bytes(24))
    _call("prctl", _SET_DUMPABLE, 0, 0, 0, 0)
    wait_for_child()  # The first process of a namespace ignores signals, which a kernel does not.
    _call("prctl", _SET_DUMPABLE, 1, 0, 0, 0)


if __name__ == "__main__":
    try:
        freeze_files(Path(sys.argv[1]))
    except (OSError, AttributeError) as error:
        sys.exit(str(error))
    os.execv(sys.executable, [sys.executable, *sys.argv[2:]])
