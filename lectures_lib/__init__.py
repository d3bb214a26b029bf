"""Fit, test and compare linear models. Use it as ``import lectures_lib as ll``."""

from .criteria import aic, aic_known_variance, aicc, bic, gcv
from .cross_validation import (
    CrossValidation,
    cross_validate,
    kfold_cv,
    loo_cv,
    loo_residuals,
)
from .datasets import load_data
from .least_squares import Fit, ols
from .ridge_regression import RidgeFit, ridge, ridge_path
from .selection import all_subsets, compare
from .significance import (
    FTest,
    LRTest,
    TTest,
    anova,
    f_test,
    linear_test,
    lr_test,
    t_test,
)

__all__ = [
    "CrossValidation",
    "FTest",
    "Fit",
    "LRTest",
    "RidgeFit",
    "TTest",
    "aic",
    "aic_known_variance",
    "aicc",
    "all_subsets",
    "anova",
    "bic",
    "compare",
    "cross_validate",
    "f_test",
    "gcv",
    "kfold_cv",
    "linear_test",
    "load_data",
    "loo_cv",
    "loo_residuals",
    "lr_test",
    "ols",
    "ridge",
    "ridge_path",
    "t_test",
]
