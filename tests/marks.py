"""`make test` leaves out slow tests of other inputs and rarer paths. `make test-all` runs them too."""

import pytest


def thorough(*values, **options):
    """A case for `parametrize`."""
    return pytest.param(*values, marks=pytest.mark.thorough, **options)
