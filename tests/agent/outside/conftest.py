import pytest

from harness.errors import UsageError
from harness.sandbox import open_sandbox
from tests.support.files import unavailable


@pytest.fixture(autouse=True, scope="session")
def bubblewrap():
    try:
        open_sandbox("bubblewrap")
    except UsageError as error:
        unavailable(str(error))
