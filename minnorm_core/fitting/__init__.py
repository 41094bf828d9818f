"""One fit: its samples, the solver for finite p and for p = ∞, and extended precision."""
