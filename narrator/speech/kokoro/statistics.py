"""Predicts the statistics that the vocoder would measure over an utterance, before any of it is vocoded."""

import io
from dataclasses import dataclass

import numpy as np

from narrator.speech.kokoro.runtime import Array

_RIDGE = 0.1
_VOICED_HZ = 10  # The model's own threshold
_PITCH_STEPS_HZ = np.geomspace(70, 350, 12)


def describe(frames: Array, pitch: Array, energy: Array, style: Array) -> list[Array]:
    """Groups of features, each of which gets the same weight."""
    voiced = pitch > _VOICED_HZ
    delivery = [voiced.mean(), (pitch * voiced).mean() / 150, energy.mean() / 10, energy.std() / 5]
    pitches = (pitch[:, None] > _PITCH_STEPS_HZ).mean(axis=0)
    return [np.array(delivery), pitches, style[0, :128], frames.mean(axis=0), frames.std(axis=0)]


@dataclass(frozen=True)
class Predictor:
    """Ridge regression over one voice's examples. It uses einsum, since BLAS would leave threads spinning."""

    centre: Array
    scale: Array
    projection: Array  # From features to a weight for each example
    examples: Array  # Means, then the logarithms of deviations

    @classmethod
    def fit(cls, descriptions: list[list[Array]], means: list[Array], deviations: list[Array]) -> "Predictor":
        groups = [np.array(group, np.float64) for group in zip(*descriptions, strict=True)]
        spreads = [np.sqrt(len(groups) * group.var(axis=0).sum()) + 1e-6 for group in groups]
        scale = np.repeat(spreads, [group.shape[1] for group in groups])
        centre = np.hstack(groups).mean(axis=0)
        features = (np.hstack(groups) - centre) / scale
        projection = np.linalg.solve(features @ features.T + _RIDGE * np.eye(len(features)), features)
        return cls(centre, scale, projection, np.hstack([means, np.log(deviations)]))

    def predict(self, description: list[Array]) -> tuple[Array, Array]:
        """Each channel's mean and standard deviation."""
        weights = np.einsum("ef,f", self.projection, (np.hstack(description) - self.centre) / self.scale)
        weights = (weights - weights.mean() + 1 / len(weights)).astype(np.float32)
        mean, log_deviation = np.split(np.einsum("e,es", weights, self.examples), 2)
        return mean, np.exp(log_deviation)

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Predictor":
        return cls(**np.load(io.BytesIO(content)))
