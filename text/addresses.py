"""Web addresses that came with an article."""

from urllib.parse import urlsplit


def web_address(url: str | None) -> str | None:
    """The URL, if it is safe as a link."""
    try:
        parts = urlsplit(url := (url or "").strip())
    except ValueError:
        return None
    return url if url.lower().startswith(("http://", "https://")) and parts.hostname else None
