"""Answering with a file to save."""

from urllib.parse import quote

import regex
from litestar import Response

from canonry_domain.text import one_line

_UNFIT_FOR_A_FILE_NAME = regex.compile(r'[\p{C}/\\:*?"<>|]')
_PICTURES = {
    **{"png": "image/png", "webp": "image/webp", "gif": "image/gif"},
    **dict.fromkeys(("jpg", "jpeg"), "image/jpeg"),
}
_MEDIA_TYPES = {
    **{"md": "text/markdown", "html": "text/html"},
    **{"json": "application/json", "jsonl": "application/jsonl", "toml": "application/toml"},
    **dict.fromkeys(("charx", "zip"), "application/zip"),
    **_PICTURES,
}


def download(content: bytes, name: str, extension: str) -> Response[bytes]:
    """A page has to be one, since the app's security policy would strip it of its styles."""
    return _to_save(content, name, extension, _MEDIA_TYPES[extension])


def download_foreign(content: bytes, name: str, extension: str) -> Response[bytes]:
    """Someone else's file. Unless it is a plain picture, a browser is given no reason to run it."""
    media_type = _PICTURES.get(extension.lower(), "application/octet-stream")
    return _to_save(content, name, _fit(extension) or "bin", media_type)


def _to_save(content: bytes, name: str, extension: str, media_type: str) -> Response[bytes]:
    saved_as = quote(f"{_fit(name) or 'Untitled'}.{extension}", safe="")
    return Response(
        content,
        media_type=media_type,
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}"},
    )


def _fit(name: str) -> str:
    return one_line(_UNFIT_FOR_A_FILE_NAME.sub(" ", name)).strip(". ")
