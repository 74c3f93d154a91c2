"""The browser that tests and the screenshot use, and the two screens that they use it at."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

SCREENS = {
    "desktop": {"viewport": {"width": 1360, "height": 820}},
    "phone": {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True},
}
# A machine with no GPU would emulate one, which is slow.
WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]


@contextmanager
def chromium():
    path = os.environ.get("CANONRY_TEST_BROWSER") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=WITHOUT_GPU)
        try:
            yield browser
        finally:
            browser.close()
