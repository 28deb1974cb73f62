from pathlib import Path

import pytest

from shipit import ReleaseError, plan

ROOT = Path(__file__).parent.parent


def test_leaf_package():
    assert plan(ROOT, {"cli": "minor"}) == {"cli": "2.1.0"}


def test_unknown_package():
    with pytest.raises(ReleaseError):
        plan(ROOT, {"nope": "patch"})
