"""What can go wrong with a request."""

from enum import StrEnum


class Cause(StrEnum):
    """The values of the `cause` label."""

    CONNECTION = "connection"
    CUT = "cut"
    TIMEOUT = "timeout"
    TLS = "tls"
    CREDENTIALS = "credentials"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    EXPIRED = "expired"
    THROTTLED = "throttled"
    SERVER = "server"
    PROTOCOL = "protocol"
    TOO_LARGE = "too_large"
    INTERNAL = "internal"

    @classmethod
    def of_status(cls, code: int) -> "Cause":
        known = {
            401: cls.UNAUTHORIZED,
            403: cls.FORBIDDEN,
            404: cls.NOT_FOUND,
            410: cls.EXPIRED,
            429: cls.THROTTLED,
        }
        return known.get(code, cls.SERVER if code >= 500 else cls.PROTOCOL)


class ClusterError(Exception):
    """Its message is safe to log and show: it never holds a credential."""

    def __init__(self, cause: Cause, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after
