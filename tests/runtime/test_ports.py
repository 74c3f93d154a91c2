import pytest

from canonry_runtime.ports import Address


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("0.0.0.0", "http://127.0.0.1:80"),
        ("::", "http://[::1]:80"),
        ("localhost", "http://localhost:80"),
    ],
)
def test_the_printed_address_is_one_that_a_browser_can_open(host, url):
    assert Address(host, 80).url == url
