"""The time until an event, by proportional hazards.

An event lies between its own time and the one before, so tied times need no correction (Prentice and Gloeckler 1978,
Biometrics 34). The baseline is the Kaplan-Meier curve, bent at a few knots (Royston and Parmar 2002, Statistics in
Medicine 21).
"""

import numpy as np

from ...numerics.arrays import Floats
from .cumulative import Cumulative
from .links import CLOGLOG, Link

FAR = 60.0


class Duration(Cumulative):
    """A column multiplies the hazard by the same factor at every time."""

    peak = 1 / np.e

    @property
    def link(self) -> Link:
        return CLOGLOG

    @staticmethod
    def distribution(z: Floats) -> tuple[Floats, Floats, Floats]:
        hazards = np.exp(np.minimum(z, FAR))
        running = np.exp(-hazards)
        density = hazards * running
        return -running[0] * np.expm1(hazards[0] - hazards[1]), density, density * (1 - hazards)
