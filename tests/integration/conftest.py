"""One browser for every test of the page."""
import pytest

from integration.browser import Page, start_browser


@pytest.fixture(scope="session")
def driver():
    with start_browser() as started:
        yield started


@pytest.fixture
def page(driver):
    opened = Page(driver)
    opened.prefer("light")
    yield opened
    driver.execute_script("localStorage.clear()")
    opened.resize(None)
    opened.assert_clean()
