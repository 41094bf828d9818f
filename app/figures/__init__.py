"""From results to figures, and from figures to the browser and to files."""
