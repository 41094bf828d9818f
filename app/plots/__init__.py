"""From results to figures, one figure per file. Nothing here solves, and nothing knows Panel."""
