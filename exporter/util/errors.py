"""Looks through the errors in which libraries wrap one another."""


def root_cause(error: BaseException) -> BaseException:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return error
