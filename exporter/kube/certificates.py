"""When the certificates in a hook's `caBundle` expire."""

import base64
import re

_PEM_BODY = re.compile(rb"-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----")


def latest_expiry(ca_bundle: str) -> int | None:
    """In seconds, or None if there is no certificate. Raises ValueError if one cannot be read."""
    from asn1crypto.x509 import Certificate  # late, since most systems read no webhook

    bodies = _PEM_BODY.findall(base64.b64decode("".join(ca_bundle.split()), validate=True))
    try:
        ends = [Certificate.load(base64.b64decode(body)).not_valid_after for body in bodies]
        return max((int(end.timestamp()) for end in ends), default=None)
    except (TypeError, KeyError, AttributeError) as error:  # Its other ways to refuse bad input.
        raise ValueError(error) from None
