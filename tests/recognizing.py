"""The roles of a DataFrame's columns, and a plain table to add columns to."""

import numpy as np
import pandas as pd

from kaiki.analyses.options import ModelOptions, family_name
from kaiki.analyses.roles import find_roles
from kaiki.core.reading_options import ReadOptions
from kaiki.tables import read_table


def read(frame):
    return read_table(frame, ReadOptions(), {})


def roles_of(frame, target="y", required=(), **options):
    data = read(frame)
    y, classes = data.frame[target].to_numpy(), None
    if family_name(data, target, None, False) == "logistic":
        classes = pd.factorize(y, sort=True)[0]
        y = (classes == 0).astype(float)
    options = ModelOptions(target=target, **options)
    return find_roles(data, np.ones(len(y), dtype=bool), y, options, required, classes=classes)


def having(roles, role):
    return {name for name, each in roles.columns.items() if each.role == role}


def plain_table(rows=300, seed=0):
    """Three positive numbers and a category, all independent, and a target that follows two of them loosely."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.lognormal(3, 0.4, (rows, 3)).round(1), columns=["alpha", "beta", "gamma"])
    frame["kind"] = random.choice(["red", "green", "blue"], rows)
    return frame.assign(y=(40 + frame.alpha + frame.beta + random.normal(0, 6, rows)).round(1))


def noise(rows=300, seed=1):
    return np.random.default_rng(seed).normal(size=rows)
