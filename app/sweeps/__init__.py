"""A view at every value of one slider, so that a browser can follow the slider by itself."""
