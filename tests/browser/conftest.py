import pytest
from playwright.sync_api import sync_playwright
from samples import find_program


@pytest.fixture(scope="session")
def launch():
    path = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield lambda **options: playwright.chromium.launch(executable_path=path, **options)


@pytest.fixture(scope="session")
def browser(launch):
    chromium = launch()
    yield chromium
    chromium.close()
