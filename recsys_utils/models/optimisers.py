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


class Adam:
    """Momentum, with each number's step divided by the usual size of its own gradient."""

    BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8

    def __init__(self, parameters: Sequence[Floats], rate: float | Sequence[float]) -> None:
        """`rate` is one learning rate for all the parameters, or one for each."""
        self.parameters, self.steps = parameters, 0
        self.rates = np.broadcast_to(rate, len(parameters)).tolist()
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]

    def step(self, gradients: Sequence[Floats]) -> None:
        self.steps += 1
        # Both averages start at zero, so at first they reach only these shares of their size.
        m_share, v_share = 1 - self.BETA_1**self.steps, 1 - self.BETA_2**self.steps
        state = self.parameters, self.rates, self.means, self.squares
        for theta, rate, m, v, g in zip(*state, gradients, strict=True):
            m += (1 - self.BETA_1) * (g - m)
            v += (1 - self.BETA_2) * (g * g - v)
            theta -= rate / m_share * m / (np.sqrt(v / v_share) + self.EPSILON)
