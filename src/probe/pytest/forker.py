"""Keeps a pytest that has collected its tests, and forks it for each run. See `standby.rs`."""

from __future__ import annotations

import atexit
import gc
import json
import os
import random
import select
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import pytest

PAUSE = 0.05
# On Linux, this also lists the threads that Python does not know of.
THREADS = "/proc/self/task"


class Forker:
    """Made before pytest captures the standard streams, which carry the requests and replies."""

    def __init__(self, nodes_of: Callable[[pytest.Item], list[int]], seconds: float) -> None:
        self.nodes_of = nodes_of
        self.requests, self.replies = open(os.dup(0), encoding="utf-8"), os.dup(1)  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.child = 0
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def reply(self, reply: object) -> None:
        os.write(self.replies, f"\nrubric-audit-reply {json.dumps(reply)}\n".encode())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        signal.setitimer(signal.ITIMER_REAL, 0)
        if not has_other_threads() and not has_children():
            own_handler = signal.signal(signal.SIGTERM, lambda *_: self.leave())
            # Otherwise each fork would copy every page that a collection looks at.
            gc.freeze()
            nodes = [(item, set(self.nodes_of(item))) for item in session.items]
            self.reply("ready")
            for request in map(json.loads, self.requests):
                items = [item for item, numbers in nodes if numbers & set(request["nodes"])]
                ended, running = os.pipe()
                # Python seeds a fork anew, though a test module may have chosen the seed.
                seed = random.getstate()
                self.child = os.fork()
                if self.child == 0:
                    signal.signal(signal.SIGTERM, own_handler)
                    random.setstate(seed)
                    run(items)
                os.close(running)
                self.reply(self.wait(ended, request["seconds"]))
        self.leave()

    def wait(self, ended: int, seconds: float) -> object:
        """`ended` closes with the child, unless a fork of the test's own still holds it."""
        deadline, pid, status = time.monotonic() + seconds, 0, 0
        while not pid and time.monotonic() < deadline:
            if select.select([ended], [], [], PAUSE)[0]:
                time.sleep(PAUSE / 200)
            pid, status = os.waitpid(self.child, os.WNOHANG)
        os.close(ended)
        self.end_child()
        if not pid:
            return "timed-out"
        if os.WIFSIGNALED(status):
            return {"signalled": os.WTERMSIG(status)}
        return {"exited": os.WEXITSTATUS(status)}

    def end_child(self) -> None:
        """With all that it started, as at the end of an ordinary run."""
        if self.child:
            with suppress(OSError):
                os.killpg(self.child, signal.SIGKILL)
                os.waitpid(self.child, 0)
        self.child = 0

    def leave(self) -> NoReturn:
        self.end_child()
        atexit._run_exitfuncs()
        os._exit(0)


def has_other_threads() -> bool:
    """A fork would lack them. That of pytest-rerunfailures only listens for workers of xdist."""
    # A library that can survive a fork, as NumPy's can, stops its threads at the first.
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    targets = [getattr(thread, "_target", None) for thread in threading.enumerate()]
    idle = sum(getattr(it, "__module__", "") == "pytest_rerunfailures" for it in targets)
    return len(os.listdir(THREADS) if os.path.isdir(THREADS) else targets) - idle > 1


def has_children() -> bool:
    """A server that is already running would never learn that a switch is off."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def describe_briefly(error: pytest.ExceptionInfo[BaseException], *_: object) -> str:
    """Showing a traceback takes longer than most tests, and nobody reads that of a fork."""
    return error.exconly()


def run(items: list[pytest.Item]) -> NoReturn:
    code = 1
    try:
        os.setpgid(0, 0)
        # What the imports set up must outlast this fork.
        atexit._clear()
        for item, following in zip(items, [*items[1:], None]):
            vars(item)["repr_failure"] = describe_briefly
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        atexit._run_exitfuncs()
        code = 0
    finally:
        os._exit(code)
