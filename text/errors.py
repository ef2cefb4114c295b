"""Errors whose message is meant for the user, as one line with no traceback."""

DEBUG_VARIABLE = "NERBEAM_DEBUG"


class NerbeamError(Exception):
    """The work cannot be done; the message says why and what to do next."""


class UsageError(NerbeamError):
    """The call itself is wrong: a flag, a missing input or an unusable model."""


def describe(error: BaseException, *, with_list: bool = False) -> str:
    """One line for any exception, naming its type unless the message was written for users.

    A wrong call may list its choices below that line, indented. They may quote articles.
    """
    if isinstance(error, UsageError) and "\n  " in str(error):
        return str(error) if with_list else " ".join(str(error).partition("\n  ")[0].split())
    message = " ".join(str(error).split())
    if isinstance(error, NerbeamError):
        return message
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
