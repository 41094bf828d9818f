"""`make test` leaves out slow tests that repeat another with other inputs. `make test-all` runs them too."""

import pytest


def thorough(*values, **options):
    """A case for `parametrize`."""
    return pytest.param(*values, marks=pytest.mark.thorough, **options)
