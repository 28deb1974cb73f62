"""Telling test files by their names."""

import re

_TEST_MODULE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$|[._-](test|spec)\.[cm]?[jt]sx?$")


def is_test_module(name: str) -> bool:
    return bool(_TEST_MODULE.search(name))
