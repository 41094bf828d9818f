"""A scikit-learn estimator for scattered data in their own units. It needs the extra "sklearn"."""

from .regressor import MinNormRegressor

__all__ = ["MinNormRegressor"]
