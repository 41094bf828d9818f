"""The dashboard. Use relative imports only: `panel serve` loads this package under its own name."""
