"""What keeps `check` from giving an answer."""


class CheckError(Exception):
    pass
