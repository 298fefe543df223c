"""Has the interpreter tell the log of each function that is entered, and of each process that is started."""

import os
import sys
import threading
from sys import _getframe

import _ripple_log as log


class Monitor:
    """Watches through sys.monitoring, which stops telling of a function when it is asked to."""

    HOT = 1000  # the calls after which a function is muted for the rest of a test

    def __init__(self, tool):
        self.calls = {}
        self.has_muted = False
        events = sys.monitoring.events
        sys.monitoring.use_tool_id(tool, "ripple")
        sys.monitoring.register_callback(tool, events.PY_START, self.entered)
        sys.monitoring.register_callback(tool, events.PY_RESUME, self.entered)
        sys.monitoring.set_events(tool, events.PY_START | events.PY_RESUME)

    def entered(self, code, _offset):
        if not log.project_path(code.co_filename):
            return sys.monitoring.DISABLE
        if code.co_name == "<module>":
            self.renew()
        log.note(code, _getframe(1))
        calls = self.calls[id(code)] = self.calls.get(id(code), 0) + 1
        if calls < self.HOT:
            return None
        self.has_muted = True
        return sys.monitoring.DISABLE

    def renew(self):
        """Makes sure that every call from now on is seen, and reports whether all were so far."""
        self.calls.clear()
        if self.has_muted:
            self.has_muted = False
            sys.monitoring.restart_events()
        return True


class Tracer:
    """Watches as a debugger does or, if one is at work or coverage is measured, as a profiler does."""

    def __init__(self):
        paths = log.paths

        def entered(frame, event, _argument):
            name = frame.f_code.co_filename
            if paths.get(name, True) and event == "call" and log.project_path(name):
                log.note(frame.f_code, frame)

        self.entered = entered
        self.renew()

    def renew(self):
        if self.entered in (sys.gettrace(), sys.getprofile()):
            return True
        if sys.gettrace() is None:
            self.install(sys.settrace, threading.settrace)
        elif sys.getprofile() is None:
            self.install(sys.setprofile, threading.setprofile)
        return False

    def install(self, for_this_thread, for_new_threads):
        for_new_threads(self.entered)
        for_this_thread(self.entered)

    def make_way(self):
        """Another tracer is about to take this one's place."""
        if sys.getprofile() is None:
            self.install(sys.setprofile, threading.setprofile)


SPAWNING = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.fork",
    "os.forkpty",
    "os.startfile",
    "_winapi.CreateProcess",
    "_posixsubprocess.fork_exec",
}

# The programs that are asked about the machine or the checkout as modules load, and run none of the project.
INQUIRIES = {"git", "uname", "ldconfig", "file", "lsb_release"}

# The modules in which runners start their workers, which keep logs of their own.
WORKER_POOLS = ("execnet.", "xdist.", "django.test.runner")

has_spawned = False  # a test has, or its set-up


def note_spawn(program):
    global has_spawned
    if log.current is not log.outside:
        log.current.spawned = has_spawned = True
    elif os.path.basename(program) not in INQUIRIES and is_asked_by_project():
        log.outside.spawned = True


def is_asked_by_project():
    for frame in log.frames_from(_getframe()):
        if frame.f_globals.get("__name__", "").startswith(WORKER_POOLS):
            return False
        if log.is_projects(frame):
            return True
    return False


def may_have_children():
    """Whether a process that an earlier test started may still be there, to work for a later one."""
    if not has_spawned:
        return False
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    except AttributeError:  # this system cannot tell
        pass
    return True


def audit(event, arguments):
    if event in SPAWNING:
        note_spawn(str(arguments[0]) if arguments else "")
    elif event == "sys.settrace" and isinstance(watcher, Tracer):
        watcher.make_way()


def watch_multiprocessing(module):
    """Its way of starting a fresh interpreter raises no event."""
    start = module.BaseProcess.start

    def noted_start(process):
        note_spawn("")
        return start(process)

    module.BaseProcess.start = noted_start


def new_watcher():
    for tool in (4, 3):  # the others are for debuggers, coverage, profilers and optimisers
        if hasattr(sys, "monitoring") and sys.monitoring.get_tool(tool) is None:
            return Monitor(tool)
    return Tracer()


watcher = new_watcher()
sys.addaudithook(audit)
