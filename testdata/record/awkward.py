"""Programs that a recording could disturb, or lose sight of. The argument names the one to run."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from unittest import mock

import cart


def spin():
    end = time.thread_time() + 0.15
    while time.thread_time() < end:
        cart.test_cart(cart.TrackedItem)


# ---- These must print and return the same as unrecorded ----


def lines_like_a_dump():
    print("bad opcode[7]: 255\nFrame: 3\nCalls to the server: 12", file=sys.stderr)


class Cycle:
    def __init__(self):
        self.me = self

    def __del__(self):
        print("finalized", flush=True)


def frozen_garbage():
    Cycle()
    gc.freeze()


def garbage_at_os_exit():
    gc.collect()
    Cycle()
    os._exit(3)


def os_exit_as_a_value():
    print(os._exit, os._exit.__doc__, pickle.loads(pickle.dumps(os._exit)) is os._exit, flush=True)
    type("Worker", (), {"exit": os._exit})().exit(0)


def mocks_left_in_place():
    for name in ("builtins.open", "builtins.len", "os.write", "os.getpid"):
        mock.patch(name, side_effect=RuntimeError).start()


def audit_hook():
    sys.addaudithook(lambda event, _: event in ("open", "exec") and print(event))


def closed_files():
    print(sys.path, sys.getprofile(), os.dup(0), flush=True)
    os.closerange(0, 100)


def own_timer():
    signal.signal(signal.SIGPROF, lambda *_: print("tick"))
    signal.setitimer(signal.ITIMER_PROF, 0.01)
    spin()


def tracer_left_on():
    sys.settrace(lambda frame, *_: print(frame.f_code.co_name) if "customize" in frame.f_code.co_filename else None)


# ---- In these, spin() must be seen ----


def in_a_thread():
    threading.Thread(target=spin).start()


def in_a_terminated_worker():
    with multiprocessing.Pool(1) as pool:
        pool.apply(spin)


def in_an_isolated_child():
    os.spawnl(os.P_WAIT, sys.executable, sys.executable, "-E", __file__, "spin")


def under_a_tracer():
    sys.settrace(lambda *_: None)
    spin()
    sys.settrace(None)


def before_an_exec():
    spin()
    os.execvp("true", ["true"])


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    print("passed")
