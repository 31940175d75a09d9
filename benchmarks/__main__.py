import compileall
import sys
from importlib import import_module
from pathlib import Path

import lecturekit

NAMES = ["paths", "startup", "lessons", "sliders", "diagnose_cost", "advice", "grading"]

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(NAMES):
        sys.exit(f"There is no benchmark {min(unknown)}. There are: {', '.join(NAMES)}.")
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(Path(lecturekit.__file__).parent, quiet=1)
    for name in sys.argv[1:] or NAMES:
        print(f"## {name}\n")
        import_module(f"benchmarks.{name}").main()
