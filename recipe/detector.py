"""Trains the bundled detectors again for the bundled tagger, in a minute: `python -m recipe.detector DATA`."""

import argparse
from pathlib import Path

from hatsumimi.tagging.folder import BUNDLED
from hatsumimi.tagging.model import Model
from hatsumimi.training.draft import Draft
from hatsumimi.training.recipe.detector import detector_parts
from hatsumimi.training.recipe.schema import read_recipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the recipe's sources")
    recipe, draft = read_recipe(Path(__file__).with_name("recipe.toml"), parser.parse_args().data), Draft(BUNDLED)
    draft.add(detector_parts(recipe.detector, Model(draft), recipe.seed))
    draft.write(BUNDLED)


if __name__ == "__main__":
    main()
