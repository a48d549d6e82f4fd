"""The discovery detector's parts."""

from typing import Any

import numpy as np

from hatsumimi.discovery.judge import PART, Weights
from hatsumimi.tagging.model import Model
from recipe.inputs import RECIPE, Inputs


def detector_parts(inputs: Inputs, model: Model) -> dict[str, Any]:
    rows = [line.split("\t") for line in (RECIPE / "detector_prior.tsv").read_text("utf-8").splitlines()]
    return {PART: Weights(np.array([name for name, _ in rows]), np.array([float(value) for _, value in rows]))}
