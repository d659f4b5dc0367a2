"""Logistic regression in plain numpy. Pages show these functions as they stand, so captions do the commenting."""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    small = np.exp(-np.abs(z))
    y: np.ndarray = np.where(z >= 0, 1, small) / (1 + small)
    return y


def cross_entropy(z: np.ndarray, y: np.ndarray) -> float:
    loss_if_one = np.logaddexp(0, -z)
    loss_if_zero = np.logaddexp(0, z)
    return float(np.mean(y * loss_if_one + (1 - y) * loss_if_zero))


def objective(
    w: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    penalty: np.ndarray,
) -> float:
    return cross_entropy(x @ w, y) + float(w @ penalty @ w) / 2


def gradient_descent(
    w: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    penalty: np.ndarray,
    learning_rate: float,
    steps: int,
) -> list[np.ndarray]:
    path = [w]
    for _ in range(steps):
        error = sigmoid(x @ w) - y
        gradient = x.T @ error / len(y) + penalty @ w
        if np.abs(gradient).max() < 1e-9:
            break
        w = w - learning_rate * gradient
        path.append(w)
    return path
