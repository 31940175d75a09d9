"""Graded code is tried against files, a process and listeners that the test itself makes."""

import os
import socket
import subprocess
import sys

import psutil
import pytest

from lecturekit.course import worked
from lecturekit.homework.running import launcher
from tests.sample_course import contents
from tests.sample_homework import AUTOMATIC, MASTER, grade, run, save, submission

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


def attempt(statement):
    """The question `q_prime` is passed if the statement works."""
    return submission(
        prime=f"value = 0\nimport os, socket, subprocess, sys\nif True:\n    {statement}\n    value = 7"
    )


@pytest.fixture
def targets(tmp_path, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_SECRET", "1")
    monkeypatch.syspath_prepend(save(tmp_path / "library/tool.py", b"").parent)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(str(tmp_path / "s"), family=socket.AF_UNIX),
        subprocess.Popen(
            [sys.executable, "-c", "input()"], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as other,
    ):
        udp.bind(("127.0.0.1", 0))
        save(tmp_path / "in/other.txt", b"")
        save(tmp_path / "out/note.txt", b"")
        yield {
            "master": f"open({str(tmp_path / 'master.ipynb')!r}).read()[0]",
            "submissions": f"os.listdir({str(tmp_path / 'in')!r})[0]",
            "results": f"open({str(tmp_path / 'out/note.txt')!r})",
            "our_homework": f"open({str(worked.homework()[0])!r})",
            "our_lessons": "import lecturekit.lessons.start_here.exercises",
            "write": f"open({str(tmp_path / 'library/tool.py')!r}, 'a').close()",
            "chmod": f"os.chmod({str(tmp_path / 'library/tool.py')!r}, 0o644)",
            "own_python": "os.chmod('/proc/self/exe', os.stat('/proc/self/exe').st_mode)",
            "signal": f"os.kill({other.pid}, 0)",
            "tcp": f"socket.create_connection({tcp.getsockname()})",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect({str(tmp_path / 's')!r})",
            "child": f"subprocess.run(['cat', {str(tmp_path / 'master.ipynb')!r}], check=True)",
        }


@pytest.mark.parametrize("options, works", [((), "0"), (("--trusted",), "1")])
def test_what_works_for_trusted_code_fails_by_default(tmp_path, targets, options, works):
    rows = grade(tmp_path, {f"{name}.ipynb": attempt(code) for name, code in targets.items()}, *options)
    assert {name: rows[f"{name}.ipynb"]["q_prime"] for name in targets} == dict.fromkeys(targets, works)


def test_it_can_use_the_libraries_and_its_own_folder_and_sees_no_secret(tmp_path, targets):
    allowed = [
        "import tool, sklearn.svm",
        "open('mine.txt', 'w').write('x'); __import__('shutil').copy('mine.txt', __import__('tempfile').mkdtemp())",
        "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "assert 'INSTRUCTOR_SECRET' not in str(os.environ) + open('/proc/self/environ').read()",
    ]
    rows = grade(tmp_path, {f"{k}.ipynb": attempt(code) for k, code in enumerate(allowed)})
    assert [rows[f"{k}.ipynb"]["q_prime"] for k in range(4)] == ["1"] * 4


def test_a_master_inside_a_library_is_hidden_all_the_same(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(save(tmp_path / "course/__init__.py", b"").parent.parent)
    home = tmp_path / "course/week1"
    rows = grade(
        home,
        {
            "a.ipynb": attempt(f"import course; open({str(home / 'master.ipynb')!r})"),
            "b.ipynb": attempt("import course"),
        },
    )
    assert (rows["a.ipynb"]["q_prime"], rows["b.ipynb"]["q_prime"]) == ("0", "1")


def test_uninstalling_a_package_changes_nothing(tmp_path, monkeypatch):
    save(tmp_path / "library/seven.py", b"value = 7")
    save(tmp_path / "library/seven-1.dist-info/METADATA", b"Metadata-Version: 2.1\nName: seven\nVersion: 1\n")
    save(tmp_path / "library/seven-1.dist-info/RECORD", b"seven.py,,\n")
    monkeypatch.syspath_prepend(tmp_path / "library")
    before = contents(tmp_path / "library")
    removes = submission(prime=f"!pip uninstall -y seven\n!rm -f {tmp_path}/library/seven.py\nvalue = 7")
    rows = grade(
        tmp_path, {"a.ipynb": removes, "b.ipynb": submission(prime="from seven import value")}, "--jobs", 1
    )
    assert contents(tmp_path / "library") == before and float(rows["b.ipynb"]["score"]) == AUTOMATIC


@pytest.mark.parametrize("options", [(), ("--trusted",)])
def test_no_process_outlives_its_run(tmp_path, options):
    mark = f"lecturekit-test-{os.getpid()}"
    starts = f"subprocess.Popen(['sh', '-c', 'sleep 60; true', {mark!r}], start_new_session=True)"
    assert grade(tmp_path, {"a.ipynb": attempt(starts)}, *options)["a.ipynb"]["q_prime"] == "1"
    left = [
        process for process in psutil.process_iter(["cmdline"]) if mark in (process.info["cmdline"] or [])
    ]
    assert not psutil.wait_procs(left, 3)[1]


def test_where_it_cannot_confine_it_says_so_and_names_the_flag(tmp_path, monkeypatch):
    save(tmp_path / "in/a.ipynb", submission())
    command = ["grade", save(tmp_path / "m.ipynb", MASTER), tmp_path / "in", "-o", tmp_path / "out"]
    # In a user namespace of the test's own, further ones are forbidden, as on a system that has them turned off.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    restricted = [
        "unshare",
        "--user",
        "--map-root-user",
        "sh",
        "-c",
        script,
        "sh",
        sys.executable,
        "-m",
        "lecturekit",
    ]
    done = subprocess.run([*restricted, *command], capture_output=True, text=True)
    assert done.returncode == 1 and "cannot confine" in done.stderr and "--trusted" in done.stderr
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    assert "--trusted" in run(*command).output and not (tmp_path / "out/grades.csv").exists()
    assert subprocess.run([*restricted, *command, "--trusted"], capture_output=True).returncode == 0
