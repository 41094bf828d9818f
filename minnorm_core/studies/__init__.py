"""Experiments built on the solver, one claim each."""

from .bias_variance import BiasVariance, bias_variance
from .convergence import Convergence, KernelSection, convergence, kernel_section
from .ensemble import Ensemble, many_draws
from .gaussian import (
    GaussianRegression,
    Overfitting,
    gaussian_regression,
    gaussian_risk,
    overfitting,
    predicted_risk,
)
from .landscape import Landscape, landscape
from .network import Networks, networks
from .optimal import NearOptimal, near_optimal
from .peak import Anatomy, RidgeCurves, anatomy, ridge_curves
from .power import PowerFunction
from .rates import Rates, RatesByDimension, rates, rates_by_dimension, slope
from .samples import MoreData, more_data
from .spectrum import target_coefficients, target_norm
from .tasks import Workers
from .theory import Prediction, predict, worst_case_exponent
from .training import Training, training

__all__ = [
    "Anatomy",
    "BiasVariance",
    "Convergence",
    "Ensemble",
    "GaussianRegression",
    "KernelSection",
    "Landscape",
    "MoreData",
    "NearOptimal",
    "Networks",
    "Overfitting",
    "PowerFunction",
    "Prediction",
    "Rates",
    "RatesByDimension",
    "RidgeCurves",
    "Training",
    "Workers",
    "anatomy",
    "bias_variance",
    "convergence",
    "gaussian_regression",
    "gaussian_risk",
    "kernel_section",
    "landscape",
    "many_draws",
    "more_data",
    "near_optimal",
    "networks",
    "overfitting",
    "predict",
    "predicted_risk",
    "rates",
    "rates_by_dimension",
    "ridge_curves",
    "slope",
    "target_coefficients",
    "target_norm",
    "training",
    "worst_case_exponent",
]
