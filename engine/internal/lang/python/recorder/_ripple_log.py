"""Keeps the log of one process: which of the project's functions ran, and for whom.

Tests replace much of the standard library, so all that is needed of it is bound here, before they can.
"""

import os
from _thread import get_ident
from json import dumps, loads
from os import close, getpid, open as open_file, write
from os.path import realpath
from sys import _current_frames

FOLDER = os.environ["RIPPLE_LEARN_LOGS"]
ROOT = os.path.join(realpath(os.environ["RIPPLE_LEARN_ROOT"]), "")
OWNER_VARIABLE = "RIPPLE_LEARN_OWNER"  # tells a child process which test or group started it
APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
STANDARD_LIBRARY = os.path.join(realpath(os.path.dirname(os.__file__)), "")

paths = {}  # by the file name in a code object


def project_path(name):
    """The absolute path of a file of the project, or "" for any other."""
    if name not in paths:
        paths[name] = ""  # for the calls that are made meanwhile
        try:
            path = realpath(name)
        except Exception:  # a test has replaced the file system
            path = name
        is_library = path.startswith(STANDARD_LIBRARY) or "site-packages" in path or "dist-packages" in path
        if path.startswith(ROOT) and not is_library and not name.startswith("<"):
            paths[name] = path
    return paths[name]


class Entry:
    """The code that has run for a test, a group, a file that is loading, or all."""

    def __init__(self, **owner):
        self.owner = owner
        self.codes = {}  # by identity, since code objects of different files may be equal
        self.spawned = False

    def write(self):
        codes, self.codes = self.codes, {}
        ran = {}
        for code in list(codes.values()):
            lines = ran.setdefault(paths[code.co_filename], [])
            if code.co_name != "<module>":
                lines.append(code.co_firstlineno)
        line = dumps(dict(self.owner, ran=ran, spawned=self.spawned)) + "\n"
        try:
            log = open_file("%s/python-%d" % (FOLDER, getpid()), APPEND, 0o600)
        except FileNotFoundError:  # this process has outlived the run
            return
        try:
            data = line.encode()
            while data:
                data = data[write(log, data) :]
        finally:
            close(log)


is_child = OWNER_VARIABLE in os.environ
outside = Entry(**loads(os.environ.get(OWNER_VARIABLE, "{}")))
current = outside
loading = {}  # an entry for each file
importers = set()  # the threads that may be inside an import


def note(code, frame):
    """Notes that a function of the project has been entered."""
    if code.co_name == "<module>":
        importers.add(get_ident())
    module = importers and module_being_loaded(frame)
    if module:
        loading.setdefault(module, Entry(loading=[module])).codes[id(code)] = code
    if not module or current is not outside or is_child:
        current.codes[id(code)] = code


def module_being_loaded(frame):
    if is_child or get_ident() not in importers:
        return None
    for frame in frames_from(frame):
        if frame.f_code.co_name == "<module>" and is_projects(frame):
            return project_path(frame.f_code.co_filename)
    importers.discard(get_ident())
    return None


def frames_from(frame):
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_projects(frame):
    """Whether a frame is of the project's code, other than the script that starts the tests."""
    return project_path(frame.f_code.co_filename) and frame.f_globals.get("__name__") != "__main__"


def switch(entry):
    """Makes an entry the one that code runs for, and returns the one that was."""
    global current
    previous, current = current, entry
    if entry is outside:
        os.environ.pop(OWNER_VARIABLE, None)
    else:
        os.environ[OWNER_VARIABLE] = dumps(entry.owner)
    return previous


def note_other_threads():
    """A thread that was started earlier may work for the current test too."""
    for thread, top in _current_frames().items():
        if thread != get_ident():
            for frame in frames_from(top):
                if project_path(frame.f_code.co_filename):
                    current.codes[id(frame.f_code)] = frame.f_code


def write_shared():
    """Writes what has run outside tests, which must be in the log before any test that may depend on it."""
    while loading:
        loading.popitem()[1].write()
    if outside.codes or outside.spawned:
        outside.write()
