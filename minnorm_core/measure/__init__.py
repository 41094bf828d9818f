"""A fit's error: quadrature, the search for a maximum, norms, and the curve over p."""
