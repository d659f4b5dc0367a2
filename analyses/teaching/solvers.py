"""Three ways to fit a linear regression, as a reader can copy them from the page."""

import numpy as np
from numpy.typing import ArrayLike


def with_normal_equations(X: ArrayLike, y: ArrayLike) -> ArrayLike:
    X = np.asarray(X)
    return np.linalg.solve(X.T @ X, X.T @ y)


def with_kaiki(file: str, target: str) -> ArrayLike:
    import kaiki

    terms = kaiki.report(file, target).results["analyses"]["ols"]["terms"]
    return [term["estimate"] for term in terms]


def with_scikit_learn(X: ArrayLike, y: ArrayLike, intercept: bool = True) -> ArrayLike:
    from sklearn.linear_model import LinearRegression

    model = LinearRegression(fit_intercept=intercept).fit(X, y)
    return np.append([model.intercept_] if intercept else [], model.coef_)
