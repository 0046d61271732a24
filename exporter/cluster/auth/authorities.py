"""Which servers' certificates to trust, by the rules that kubectl follows."""

import ssl


def trusting(file: str | None, data: str | None = None) -> ssl.SSLContext:
    """Trusts the authorities in a PEM file or text, or with neither, those of the machine."""
    tls = ssl.create_default_context(cafile=file, cadata=data)
    # Python 3.13 turns this on, and it rejects the authorities of older managed clusters.
    tls.verify_flags &= ~ssl.VERIFY_X509_STRICT
    tls.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # The authority may be an intermediate.
    return tls
