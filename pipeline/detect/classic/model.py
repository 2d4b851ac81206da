"""A trained classifier, and its form as plain data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pipeline.boxes import Detection
from pipeline.detect.classic.features import INPUTS, Candidates
from pipeline.detect.classic.network import Matrix, Network
from pipeline.detect.classic.pca import Projection
from pipeline.detect.classic.segmenting import Segmentation
from pipeline.detect.classic.suppression import best_of_each
from pipeline.errors import InputError

METHOD_VERSION = 1
"""Raise it when candidates or features change: older models would then be fed the wrong things."""
LEAST_SCORE = 0.05


@dataclass(frozen=True)
class Classifier:
    segmentation: Segmentation
    projection: Projection
    network: Network

    def outputs(self, found: Candidates) -> Matrix:
        """Candidates × the classes and then "no defect"."""
        return self.network(self.projection(found.inputs()))

    def chosen(self, found: Candidates) -> list[tuple[int, Detection]]:
        """The film's detections, best first, each with the candidate that it comes from."""
        chosen = [
            (index, Detection(box, class_index, round(min(float(scores[index]), 1), 5)))
            for class_index, scores in enumerate(self.outputs(found).T[:-1])
            for index, box in best_of_each(found.boxes, scores, LEAST_SCORE)
        ]
        return sorted(chosen, key=lambda pair: -pair[1].score)

    def detect(self, found: Candidates) -> list[Detection]:
        return [detection for _, detection in self.chosen(found)]

    def as_data(self) -> dict[str, Any]:
        arrays = vars(self.projection) | vars(self.network)
        about = {"version": METHOD_VERSION, "segmentation": self.segmentation, "inputs": INPUTS}
        return about | {name: array.tolist() for name, array in arrays.items()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Classifier":
        if data["version"] != METHOD_VERSION:
            raise InputError("This model is of another version of the method. Train it again.")
        return cls(
            data["segmentation"],
            Projection(np.array(data["mean"]), np.array(data["axes"])),
            Network(np.array(data["hidden"], np.float32), np.array(data["output"], np.float32)),
        )
