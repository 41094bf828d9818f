"""Users' data."""
