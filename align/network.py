"""A small perceptron that turns a row of hand-made features into log-odds."""

from dataclasses import dataclass

import numpy as np

from yasashii.align.arrays import Floats


@dataclass(frozen=True)
class Network:
    layers: list[Floats]  # each [inputs + 1, outputs]; the last row is the bias

    def hidden(self, features: Floats) -> Floats:
        """The last hidden layer for features [..., n]."""
        values = features.reshape(-1, features.shape[-1])
        for layer in self.layers[:-1]:
            values = values @ layer[:-1]
            values += layer[-1]
            np.maximum(values, 0, out=values)
        return values.reshape(*features.shape[:-1], values.shape[-1])

    def output(self, hidden: Floats) -> Floats:
        last = self.layers[-1]
        logits: Floats = hidden.reshape(-1, hidden.shape[-1]) @ last[:-1, 0] + last[-1, 0]
        return logits.reshape(hidden.shape[:-1])

    def __call__(self, features: Floats) -> Floats:
        return self.output(self.hidden(features))
