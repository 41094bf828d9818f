"""The two ways in which the library refuses."""


class InputError(ValueError):
    """The input does not describe a problem that can be solved. The message names the cause."""


class PrecisionError(ValueError):
    """The problem has an answer, but float64 cannot vouch for its digits."""
