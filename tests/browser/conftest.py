import pytest
from playwright.sync_api import expect

from tests.browser.chromium import SCREENS, chromium

PATIENCE_MS = 20_000
REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  reportViolation(`${event.violatedDirective} refused ${event.blockedURI}`))
"""

expect.set_options(timeout=PATIENCE_MS)


# Playwright keeps an event loop running in this thread, so it must be gone before any async test.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def screen():
    return "desktop"


@pytest.fixture
def stranger(browser, screen):
    """A signed-out page. Any test fails if it leaves its host, trips the CSP or throws."""
    faults = []
    with browser.new_context(**SCREENS[screen], reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.expose_function("reportViolation", lambda violation: faults.append(violation))
        context.add_init_script(REPORT_VIOLATIONS)
        page = context.new_page()

        def check_host(request):
            origin = "/".join(page.url.split("/")[:3])
            if not request.is_navigation_request() and not request.url.startswith(f"{origin}/"):
                faults.append(f"asked for {request.url}")

        page.on("request", check_host)
        page.on("pageerror", lambda error: faults.append(str(error)))
        yield page
    assert faults == []


@pytest.fixture
def page(stranger, stack):
    stranger.request.post(f"{stack.url}/api/v1/sign-in", data={"token": stack.token})
    return stranger
