"""Experiments built on the solver, one claim of the paper each."""
