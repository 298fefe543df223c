"""Follows the tests of unittest, and so those of Django's runner."""

import os
import sys

import _ripple_log as log
from _ripple_tests import Test, new_group, running_for

__unittest = True  # keeps this file out of tracebacks


class Suites:
    """Follows unittest's suites by the steps that they take between tests."""

    def __init__(self):
        self.test = None
        self.result = None  # of the outermost suite
        self.begin_groups()
        if hasattr(os, "register_at_fork"):  # each worker has its own
            os.register_at_fork(after_in_child=self.begin_groups)

    def begin_groups(self):
        self.of_module = new_group()
        self.of_class = new_group()

    def end_test(self):
        if self.test:
            test, self.test = self.test, None
            test.end([self.of_module, self.of_class])

    def tear_down_class(self, step, test, result):
        self.end_test()
        with running_for(self.of_class):
            step()
        if test.__class__ is not getattr(result, "_previousTestClass", None):
            self.of_class.write()
            self.of_class = new_group()

    def tear_down_module(self, step, _result):
        with running_for(self.of_module):
            step()
        self.of_module.write()
        self.of_module = new_group()
        if log.current is not log.outside:  # the next module is about to be set up
            log.switch(self.of_module)

    def set_up_module(self, step, _test, _result):
        with running_for(self.of_module):
            step()

    def set_up_class(self, step, test, _result):
        with running_for(self.of_class):
            step()
        module = sys.modules.get(type(test).__module__)
        name = "%s.%s" % (type(test).__qualname__, getattr(test, "_testMethodName", ""))
        self.test = Test(getattr(module, "__file__", None) or "", name)
        self.test.case = test


def watch_suites(module):
    suites = Suites()
    steps = {
        "_tearDownPreviousClass": suites.tear_down_class,
        "_handleModuleTearDown": suites.tear_down_module,
        "_handleModuleFixture": suites.set_up_module,
        "_handleClassSetUp": suites.set_up_class,
    }

    def is_nested(result):
        """Whether a test is running a suite of its own."""
        return Test.running and (Test.running is not suites.test or suites.result is not result)

    def followed(original, follow):
        def step(suite, *arguments):
            if is_nested(arguments[-1]):
                return original(suite, *arguments)
            suites.result = arguments[-1]
            return follow(lambda: original(suite, *arguments), *arguments)

        return step

    if all(hasattr(module.TestSuite, name) for name in steps):
        for name, follow in steps.items():
            setattr(module.TestSuite, name, followed(getattr(module.TestSuite, name), follow))


def watch_cases(module):
    run = module.TestCase.run

    def run_with_outcome(case, result=None):
        test = Test.running
        if getattr(test, "case", None) is not case or not hasattr(result, "__dict__"):
            return run(case, result)
        add_success = result.addSuccess

        def note_success(passed):
            test.passed = True
            del result.addSuccess
            add_success(passed)

        result.addSuccess = note_success
        try:
            return run(case, result)
        finally:
            if not test.passed:
                del result.addSuccess

    module.TestCase.run = run_with_outcome
