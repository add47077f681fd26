"""Python loads this before an entry, which is to see the standard library alone."""

import sys

sys.path[:] = [path for path in sys.path if not path.endswith("-packages")]
