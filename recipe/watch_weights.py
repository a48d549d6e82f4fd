"""Fit the general weights of `watch` for the bundled model: `python -m recipe.watch_weights`."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from hatsumimi.records import Subject
from hatsumimi.tagging.model import Model
from hatsumimi.watching.judge import GIVEN_WEIGHTS, Watch

Post = tuple[list[dict[str, float]], bool]
"""The clues at each of its places, and whether it is about the thing."""

_WRITTEN = Path(__file__).parent / "written" / "watch"
_STRENGTH, _ROUNDS = 1.0, 3


def written_posts(model: Model) -> Iterator[Post]:
    lines = "".join(f"\n{path.read_text('utf-8')}" for path in sorted(_WRITTEN.glob("*.txt")))
    for block in lines.split("\n#\t")[1:]:
        head, *rows = (line.split("\t") for line in block.splitlines() if line)
        name, keyword, category, about = head
        subject = Subject((name, keyword), category, model.categories[category].group, about)
        places: list[list[dict[str, float]]] = [[] for _ in rows]
        for place, clues in Watch(subject, model, weights={}).clues([text for _, text in rows]):
            places[place.text].append(clues.values)
        for some, (answer, _) in zip(places, rows, strict=True):
            if some and not any(GIVEN_WEIGHTS.keys() & clues for clues in some):
                yield some, answer == "1"


def fitted(posts: list[Post]) -> dict[str, float]:
    """A post is about the thing if its best place is, so each round learns from the places that the last found best."""
    names = DictVectorizer().fit(clues for places, _ in posts for clues in places)
    learner, weights = LogisticRegression(C=_STRENGTH, fit_intercept=False, max_iter=1000), dict[str, float]()
    for _ in range(_ROUNDS):
        best = [
            max(places, key=lambda clues: sum(weights.get(n, 0) * v for n, v in clues.items())) for places, _ in posts
        ]
        learner.fit(names.transform(best), [is_about for _, is_about in posts])
        weights = dict(zip(names.feature_names_, np.round(learner.coef_[0], 2).tolist(), strict=True))
    return weights


if __name__ == "__main__":
    rows = "".join(f"{name}\t{weight}\n" for name, weight in fitted([*written_posts(Model())]).items())
    Path(str(files("hatsumimi.watching")), "weights.tsv").write_text(rows, "utf-8", newline="\n")
