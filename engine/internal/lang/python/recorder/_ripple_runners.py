"""Has each runner followed, as soon as it is imported."""

import atexit
import sys
from importlib.machinery import PathFinder

import _ripple_log as log
import _ripple_watch as watch
from _ripple_unittest import watch_cases, watch_suites


def watch_pytest(config_module):
    manager = config_module.PytestPluginManager
    initialise = manager.__init__

    def initialise_with_plugin(self, *args, **kwargs):
        initialise(self, *args, **kwargs)
        if log.current is log.outside:  # or else a test is running pytest
            from _ripple_pytest import Plugin

            self.register(Plugin(), "ripple-learn")

    manager.__init__ = initialise_with_plugin


class ImportWatcher:
    """Calls a function on each of some modules, once that has been imported."""

    def __init__(self, watchers):
        self.watchers = watchers

    def find_spec(self, name, path=None, _target=None):
        if name not in self.watchers:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is not None and hasattr(spec.loader, "__dict__"):
            execute = spec.loader.exec_module

            def execute_and_watch(module):
                execute(module)
                if module.__name__ == name:
                    self.watchers[name](module)

            spec.loader.exec_module = execute_and_watch
        return spec


def start():
    atexit.register(log.write_shared)
    if log.is_child:  # all that it does is for the test that started it
        return
    watchers = {
        "_pytest.config": watch_pytest,
        "unittest.suite": watch_suites,
        "unittest.case": watch_cases,
        "multiprocessing.process": watch.watch_multiprocessing,
    }
    sys.meta_path.insert(0, ImportWatcher(watchers))
    for name in watchers.keys() & sys.modules.keys():
        watchers[name](sys.modules[name])
