import warnings

import pytest
import tiltwise as tw
from support import CASES


@pytest.fixture(scope="session")
def cases():
    """Levels that mix every rule."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", tw.LevelWarning)
        return [level for path in CASES for level in tw.read(path)]
