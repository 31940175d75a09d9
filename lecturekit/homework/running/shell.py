"""IPython as a kernel runs it, with each cell's outputs collected."""

import io
import subprocess
from base64 import b64encode
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MOST_LETTERS, MOST_PICTURE_LETTERS = 10_000, 3_000_000


class Outputs(io.TextIOBase):
    """Stands in for stdout and stderr too. Each output is `{"text": ...}` or `{"png": Base64}`."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.take()

    def take(self) -> list[dict[str, str]]:
        taken: list[dict[str, str]] = getattr(self, "kept", [])
        self.kept: list[dict[str, str]] = []
        self.letters = self.picture_letters = 0
        return taken

    def write(self, text: str) -> int:
        if part := text[: max(MOST_LETTERS - self.letters, 0)]:
            self.letters += len(part)
            if not (self.kept and "text" in self.kept[-1]):
                self.kept.append({"text": ""})
            self.kept[-1]["text"] += part
        return len(text)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """A kernel's streams outlive a `with` block."""

    def add(self, data: dict[str, Any]) -> None:
        if png := data.get("image/png"):
            self.picture_letters += len(png)
            if self.picture_letters < MOST_PICTURE_LETTERS:
                self.kept.append({"png": png if isinstance(png, str) else b64encode(png).decode()})
        elif "text/plain" in data:
            self.write(f"{data['text/plain']}\n")


OUTPUTS = Outputs()


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **options: Any) -> None:
        OUTPUTS.add(data)


class _Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.add(format_dict)


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen, and `%matplotlib inline` must still work."""

    def ask_exit(self) -> None:
        """Only the grader ends this process."""

    def showtraceback(self, *args: Any, **options: Any) -> None:
        """A whole traceback takes time to format."""
        OUTPUTS.write(self.get_exception_only())

    def system(self, command: str) -> None:
        """Without the terminal that IPython's own would open."""
        done = subprocess.run(self.var_expand(command, depth=1), shell=True, capture_output=True)
        OUTPUTS.write((done.stdout + done.stderr).decode(errors="replace"))
        self.user_ns["_exit_code"] = done.returncode


def new_shell() -> Shell:
    settings = Config(HistoryManager={"enabled": False}, InteractiveShell={"display_page": True})
    return Shell.instance(config=settings, display_pub_class=_Publisher, displayhook_class=_Hook)
