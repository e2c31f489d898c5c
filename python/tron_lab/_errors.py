"""What the package raises, and checks of arguments that several of its parts take."""

from numbers import Integral


class LabError(Exception):
    """The work could not be done. The message is the one that `lab` prints."""


class InputError(LabError, ValueError):
    """A spec, a map, a bot or an argument is wrong."""


class LabWarning(UserWarning):
    """Something that may make the results other than expected."""


def whole_number(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} is {value!r}: give a whole number from {low} to {high}")
    return int(value)


def thread_count(threads: int | None) -> int:
    """As the lab takes it, with 0 for one on each core."""
    return 0 if threads is None else whole_number("threads", threads, 1, 1024)
