import pytest
from playwright.sync_api import sync_playwright
from samples import find_program


@pytest.fixture(scope="session")
def browser():
    path = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path)
        yield chromium
        chromium.close()
