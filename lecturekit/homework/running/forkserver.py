"""A process that holds the libraries, and forks a worker for each run. It is only ever told the names of modules."""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import sys

from lecturekit.homework.running import confinement, worker

LONGEST_MESSAGE = 60_000


def main() -> None:
    grader = socket.socket(fileno=int(sys.argv[1]))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    shell = worker.new_shell()
    while (received := socket.recv_fds(grader, LONGEST_MESSAGE, 2))[0]:
        for name in json.loads(received[0]):
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(name)
        gc.freeze()  # Or each worker's first collection would copy every page.
        if pipes := received[1]:
            if os.fork() == 0:
                try:
                    grader.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    os.setsid()
                    confinement.die_with_parent()
                    worker.serve(pipes[0], pipes[1], shell, forked=True)
                finally:
                    os._exit(0)
            for pipe in pipes:
                os.close(pipe)


if __name__ == "__main__":
    main()
