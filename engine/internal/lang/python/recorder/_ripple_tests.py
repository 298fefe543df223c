"""Where a test, or the set-up that a group of tests shares, begins and ends."""

import os
from contextlib import contextmanager
from itertools import count

import _ripple_log as log
import _ripple_watch as watch

group_numbers = count()


def new_group():
    return log.Entry(group="%d-%d" % (os.getpid(), next(group_numbers)))


@contextmanager
def running_for(entry):
    previous = log.switch(entry)
    watch.watcher.renew()
    try:
        yield
    finally:
        entry.spawned |= not watch.watcher.renew()
        log.switch(previous)


class Test(log.Entry):
    """One case of a test, which runs from when this is made."""

    running = None

    def __init__(self, file, name):
        super().__init__(test={"file": log.realpath(file), "name": name})
        self.passed = False
        self.spawned = watch.may_have_children()
        Test.running = self
        log.switch(self)
        watch.watcher.renew()
        log.note_other_threads()

    def end(self, groups, **details):
        was_watched = watch.watcher.renew()
        log.switch(log.outside)
        Test.running = None
        outcome = "passed" if self.passed and was_watched else "unfinished"
        self.owner["test"].update(details, outcome=outcome, groups=[group.owner["group"] for group in groups])
        log.write_shared()
        self.write()
