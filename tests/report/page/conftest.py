import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support.files import unavailable


@pytest.fixture(scope="package")  # Playwright keeps an event loop running, which other tests must not inherit
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        unavailable("needs Chromium: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if the page then throws, breaks its own policy or asks for any other file."""
    contexts, problems = [], []

    def open_page(path, width=1366, height=300, **options):
        address = Path(path).resolve().as_uri()
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith((address, "blob:")) or problems.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
