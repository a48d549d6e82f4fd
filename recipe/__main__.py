"""Build the bundled model: `python -m recipe DATA`."""

import argparse
import os
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # small matrices; also keeps the sums in one order

from hatsumimi.categories import default_categories
from hatsumimi.tagging.folder import BUNDLED, Manifest, write_model
from hatsumimi.tagging.model import Model
from recipe import calibration, classifier, names, ordinary, sentences, spans, vectors, verbs, wikipedia
from recipe.detector import detector_parts
from recipe.inputs import Inputs
from recipe.lexicon import build_lexicon
from recipe.span_data import Encoder

SEED = 0
Result = TypeVar("Result")


def build(inputs: Inputs, work: Path, output: Path) -> None:
    def step(name: str, make: Callable[[], Result]) -> Result:
        """A finished step leaves its result in the work folder, so that a rerun resumes."""
        file = work / f"{name}.pickle"
        if file.exists():
            return pickle.loads(file.read_bytes())
        began, result = time.monotonic(), make()
        file.write_bytes(pickle.dumps(result))
        print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
        return result

    def write(folder: Path) -> Model:
        write_model(folder, Manifest(categories=list(default_categories()), sources=["See NOTICES.md"]), parts)
        return Model(folder)

    work.mkdir(parents=True, exist_ok=True)
    inputs.unmeasured_documents = step("texts", lambda: inputs.unmeasured_documents)
    words = step("words", vectors.build_words)
    harvest = step("wikipedia", lambda: wikipedia.harvest(inputs, SEED))
    entries = step("entries", lambda: [(n, c, int(b)) for n, c, b in (*names.all_entries(inputs), *harvest.entries)])
    patterns = step("patterns", lambda: list(wikipedia.pattern_entries(inputs, entries)))
    described = step("lexicon", lambda: build_lexicon([*entries, *patterns]))
    dictionary = described.lexicon.dictionary
    labelled = step("sentences", lambda: sentences.all_sentences(inputs))
    training = [sentence for sentence in labelled if not sentence.is_held_out]

    matched = step("matched", lambda: classifier.matched_examples(inputs, dictionary, SEED))
    linked = [example._replace(matched=True, weight=0.25) for example in harvest.examples]
    listed = step("listed", lambda: classifier.listed_examples(entries, SEED))
    found = [*classifier.sentence_examples(training), *linked, *matched, *listed]
    examples = step("examples", lambda: classifier.without_measured(inputs, found))

    # The networks must not find their own examples' labels in the lexicon, so those join it only now.
    final = step("final-lexicon", lambda: build_lexicon([*entries, *patterns, *names.labelled_entries(training)]))
    parts: dict[str, Any] = {"words": words, "lexicon": final.lexicon, "calibration": calibration.UNFITTED}
    signatures = classifier.signatures(words)
    parts["classifier"] = step("classifier", lambda: classifier.train(examples, dictionary, words, signatures, SEED))
    encoder = Encoder(words, described)
    network = step("spans", lambda: spans.train_spans(encoder, described.traits, training, entries, SEED))
    parts["spans"] = network.export(final.traits)
    parts["calibration"] = calibration.calibrate(write(work / "model"), [s for s in labelled if s.is_held_out])
    parts["ordinary"] = step(
        "ordinary", lambda: ordinary.ordinary_table(write(work / "model"), inputs.unmeasured_documents)
    )
    parts |= detector_parts(inputs, write(work / "model"))
    write(output)
    verbs.main(inputs.data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder, which holds gold/, names/, streams/ and the rest")
    parser.add_argument("--work", type=Path, default=Path("build/recipe"), help="delete a file there to redo its step")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED)
    arguments = parser.parse_args()
    build(Inputs(arguments.data), arguments.work, arguments.output)


if __name__ == "__main__":
    main()
