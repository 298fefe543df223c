"""Starts ripple's recorder, and then the sitecustomize that this one hides, if there is one."""

import os
import sys


def _import_hidden():
    folder = os.path.dirname(__file__)
    path, this = sys.path[:], sys.modules.pop(__name__)
    sys.path[:] = [entry for entry in path if entry != folder]
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.path[:0] = [entry for entry in path if entry == folder]
        sys.modules.setdefault(__name__, this)


if sys.version_info >= (3, 8) and "RIPPLE_LEARN_LOGS" in os.environ:
    import _ripple_runners

    _ripple_runners.start()
_import_hidden()
