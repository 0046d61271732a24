"""Keeps credentials out of the text and the values that we hold."""

import hashlib
import re
import secrets

import msgspec

# It is never saved, so nobody who holds a digest can test a guess against it.
_SALT = secrets.token_bytes(16)
_AFTER_SCHEME = re.compile(r'(?<=://)[^\s"<>]+')
_PORT = re.compile(r":[0-9]*$")
# The punctuation of the sentence around a URL.
_CLOSING = ".,:;)]'`\\"
_IMAGE_DIGEST = re.compile(r"@(?=sha(?:256|512):)")


def digest(value: object) -> str:
    """Within one process, equal JSON values give equal digests."""
    encoded = msgspec.json.encode(value, order="sorted")
    return hashlib.blake2b(encoded, key=_SALT, digest_size=12).hexdigest()


def without_url_secrets(text: str) -> str:
    """The text, less the user, the password and the query of every URL in it."""
    return _AFTER_SCHEME.sub(_clean_urls, text) if "://" in text else text


def _clean_urls(found: re.Match[str]) -> str:
    """One word may hold several URLs, as a list of brokers does."""
    word = found[0].rstrip(_CLOSING)
    addresses, _, query = word.partition("?")
    urls = addresses.split("://")
    if "@" in query and _may_hold_password(urls[-1].partition("/")[0].rpartition("@")[2]):
        urls[-1] = "…"  # The question mark is part of a password, so the host cannot be told.
    return "://".join(map(_without_user, urls)) + found[0][len(word) :]


def _may_hold_password(authority: str) -> bool:
    return ":" in _PORT.sub("", authority).rpartition("]")[2]


def _without_user(url: str) -> str:
    address, *image_digest = _IMAGE_DIGEST.split(url, 1)
    authority = address.partition("/")[0]
    # Errors quote a password as it was typed, and an unescaped one may hold a slash.
    last_at = (address if ":" in authority else authority).rfind("@")
    return "@".join([address[last_at + 1 :], *image_digest])
