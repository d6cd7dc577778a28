"""Rules that turn gradients into steps. They update the parameter arrays in place."""

from collections.abc import Sequence

import numpy as np

from recsys_utils.system.arrays import Floats


class Momentum:
    """Gradient descent that keeps part of its previous step."""

    def __init__(self, parameters: Sequence[Floats], rate: float, momentum: float) -> None:
        self.parameters, self.rate, self.momentum = parameters, rate, momentum
        self.velocities = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: Sequence[Floats]) -> None:
        for theta, v, g in zip(self.parameters, self.velocities, gradients, strict=True):
            v *= self.momentum
            v += self.rate * g
            theta -= v
