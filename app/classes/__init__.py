"""Classes: what is stored of them, and how each server process follows them."""
