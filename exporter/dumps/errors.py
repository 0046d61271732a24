"""What can go wrong with a saved file."""


class DumpError(Exception):
    pass


class EmptyError(DumpError):
    def __init__(self) -> None:
        super().__init__("it is empty")
