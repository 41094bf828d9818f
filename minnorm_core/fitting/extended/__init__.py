"""The fits round the peak in extended precision, for the float64 data exactly as given."""

from .peak import ExactFit, Peak, within_reach

__all__ = ["ExactFit", "Peak", "within_reach"]
