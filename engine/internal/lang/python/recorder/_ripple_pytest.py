"""Follows the tests of pytest, and the fixtures that they share."""

from collections import Counter

import pytest

import _ripple_log as log
import _ripple_watch as watch
from _ripple_tests import Test, new_group, running_for

around = pytest.hookimpl(hookwrapper=True, tryfirst=True)


def name_of(node):
    classes = [outer.name for outer in node.listchain()[:-1] if isinstance(outer, pytest.Class)]
    return ".".join(classes + [getattr(node, "originalname", None) or node.name])


def key_of(node):
    return node.parent.nodeid, name_of(node)


class Plugin:
    def __init__(self):
        self.cases = Counter()  # how many each test has, whether or not all are chosen
        self.groups = {}  # by the definition of each shared fixture that is set up
        self.needs = {}  # by the name of each shared fixture: those that it has asked for
        self.interrupted = []  # what was running when each fixture's teardown began
        self.reports = []  # of the running test
        self.used = []  # its groups

    @around
    def pytest_make_collect_report(self):
        outcome = yield
        if outcome.excinfo is None:
            for key, n in Counter(map(key_of, outcome.get_result().result or ())).items():
                self.cases[key] = max(self.cases[key], n)

    @around
    def pytest_runtest_protocol(self, item):
        self.reports, self.used = [], []
        test = Test(str(getattr(item, "path", None) or item.fspath), name_of(item))
        outcome = yield
        has_run = outcome.excinfo is None and any(report.when == "call" for report in self.reports)
        test.passed = has_run and all(report.passed for report in self.reports)
        test.end(self.used, case=item.name, cases=self.cases[key_of(item)])

    def pytest_runtest_logreport(self, report):
        if Test.running:
            self.reports.append(report)

    @around
    def pytest_runtest_teardown(self, item):
        # The request also knows of the fixtures that the test asked for as it ran.
        names = set(getattr(getattr(item, "_request", None), "fixturenames", ()))
        waiting = list(names)
        while waiting:
            more = self.needs.get(waiting.pop(), set()) - names
            names |= more
            waiting += more
        self.used += [group for fixture, group in self.groups.items() if fixture.argname in names]
        yield

    @around
    def pytest_fixture_setup(self, fixturedef, request):
        if fixturedef.scope == "function":
            yield
            return
        self.note_needs(fixturedef, request)
        group = self.groups[fixturedef] = new_group()
        fixturedef.addfinalizer(lambda: self.end_teardown(fixturedef))  # the first to be added is the last to run
        with running_for(group):
            yield
        fixturedef.addfinalizer(lambda: self.begin_teardown(group))

    def note_needs(self, fixture, request):
        """What a shared fixture asks for as it runs is otherwise known only of its first test."""
        needs = self.needs.setdefault(fixture.argname, set())
        needs.update(fixture.argnames)
        ask = request.getfixturevalue

        def note_and_ask(argname):
            __tracebackhide__ = True
            needs.add(argname)
            return ask(argname)

        request.getfixturevalue = note_and_ask

    def begin_teardown(self, group):
        self.interrupted.append(log.switch(group))
        watch.watcher.renew()

    def end_teardown(self, fixture):
        log.switch(self.interrupted.pop())
        watch.watcher.renew()
        self.groups.pop(fixture).write()
