import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.pretty import pretty_repr

from canonry_domain.problems import Invalid
from canonry_models.calls import Server, check_api_key, check_base_url


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (" http://localhost:11434/ \n", "http://localhost:11434"),
        ("HTTPS://Models.Example/v1//", "https://models.example/v1"),
        ("https://models.example/api/v1/chat/completions", "https://models.example/api/v1"),
        ("http://localhost:11434/api/chat/", "http://localhost:11434"),
        ("https://models.example/v1/messages", "https://models.example/v1"),
        ("https://models.example/v1beta/models", "https://models.example/v1beta"),
        ("http://g/v1beta/models/flash:streamGenerateContent?alt=sse", "http://g/v1beta"),
        ("http://g/v1beta/models/flash:generateContent", "http://g/v1beta"),
        ("https://models.example/models/chat/completions", "https://models.example/models"),
        ("https://models.example/models", "https://models.example/models"),
        ("http://[::1]:8080/v1", "http://[::1]:8080/v1"),
        ("http://model_server:8080/v1", "http://model_server:8080/v1"),
        ("http://bücher.example/v1", "http://xn--bcher-kva.example/v1"),
    ],
)
def test_an_address_as_people_paste_it_is_tidied(typed, stored):
    assert check_base_url(typed) == stored


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "http://"),
        ("localhost:11434", "http://"),
        ("sk-secret", "http://"),
        ("ftp://models.example", "http://"),
        ("http://", "host name"),
        ("http://models..example", "host name"),
        ("http://localhost:99999", "port"),
        ("http://localhost:port", "port"),
        ("http://local host", "space"),
        ("http://localhost/\u200bv1", "invisible"),
        ("http://localhost/\0", "invisible"),
        ("http://me:secret@localhost", "password"),
        ("http://localhost/v1?key=secret", "api_key"),
        ("http://localhost/" + "v" * 3000, "longer"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_a_bad_address_is_refused_with_its_cause_and_never_repeated(typed, cause):
    with pytest.raises(Invalid) as caught:
        check_base_url(typed)
    assert cause in caught.value.detail.partition(". Write")[0]
    assert "secret" not in caught.value.detail


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*":/[]@%.-_\\aZ09é。", "xn--", "::1", "/api/chat"]), max_size=8))
def test_any_address_that_is_accepted_can_be_called(parts):
    try:
        url = check_base_url("http://" + "".join(parts))
    except Invalid:
        return
    assert httpx.Request("GET", f"{url}/models").url.path.endswith("/models")


@pytest.mark.parametrize("typed", ["sk-abc", " sk-abc\r\n", "\u00a0sk-abc", "Bearer sk-abc"])
def test_a_key_as_people_paste_it_is_tidied(typed):
    assert check_api_key(typed) == "sk-abc"


@pytest.mark.parametrize("odd", ["\n", "\r", "\t", "\0", "é", "…", "\u200b", "\ud800"], ids=ascii)
def test_a_key_that_no_header_can_hold_is_refused_and_never_repeated(odd):
    with pytest.raises(Invalid) as caught:
        check_api_key(f"sk-{odd}secret")
    assert "position 4" in caught.value.detail
    assert "secret" not in caught.value.detail


@pytest.mark.parametrize("show", [repr, str, pretty_repr])
def test_a_server_never_shows_its_key(show):
    shown = show([Server("openai", "http://localhost/v1", "sk-secret")])
    assert "localhost" in shown
    assert "secret" not in shown
