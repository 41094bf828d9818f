"""Views as files that need no server."""

VARIABLE = "seed", "s", "noise"  # the settings of which a page can hold several values
