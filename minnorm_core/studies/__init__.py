"""Experiments built on the solver, one claim of the paper each."""

from .bias_variance import BiasVariance, bias_variance
from .convergence import Convergence, KernelSection, convergence, kernel_section
from .ensemble import Ensemble, many_draws
from .landscape import Landscape, landscape
from .optimal import NearOptimal, near_optimal
from .peak import Anatomy, RidgeCurves, anatomy, ridge_curves
from .power import PowerFunction
from .rates import Rates, RatesByDimension, rates, rates_by_dimension, slope
from .spectrum import target_coefficients, target_norm
from .tasks import Workers
from .theory import Prediction, predict, worst_case_exponent

__all__ = [
    "Anatomy",
    "BiasVariance",
    "Convergence",
    "Ensemble",
    "KernelSection",
    "Landscape",
    "NearOptimal",
    "PowerFunction",
    "Prediction",
    "Rates",
    "RatesByDimension",
    "RidgeCurves",
    "Workers",
    "anatomy",
    "bias_variance",
    "convergence",
    "kernel_section",
    "landscape",
    "many_draws",
    "near_optimal",
    "predict",
    "rates",
    "rates_by_dimension",
    "ridge_curves",
    "slope",
    "target_coefficients",
    "target_norm",
    "worst_case_exponent",
]
