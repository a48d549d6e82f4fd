"""What `tag` would cost with its networks on ONNX Runtime: `python benchmarks/onnx_runtime.py SHARED`.

It needs `onnx` and `onnxruntime`. The bundled weights become ONNX graphs, in float32 and with 8-bit products, and
run on the inputs that `tag` gives its own engine. The features, the embeddings and the lattice are compiled code
either way.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from throughput import fugashi_loop
from timing import print_table

import hatsumimi
from hatsumimi.cli import main as command
from hatsumimi.sources import read_posts
from hatsumimi.tagging.fast import classifier, span_finder
from hatsumimi.tagging.fast.engine.layers import Dense
from hatsumimi.tagging.fast.lattice import LABELS, OUTSIDE
from hatsumimi.tagging.fast.mention_features import mention_features
from hatsumimi.tagging.fast.token_features import token_features
from hatsumimi.tagging.protocols import Tokens
from hatsumimi.tagging.words import VECTOR_SCALE
from hatsumimi.text.batching import batches
from hatsumimi.text.characters import characters
from hatsumimi.text.native import Array

_POSTS, _ROUNDS = 5000, 9
_ONNX_GATE_ORDER = [0, 3, 1, 2]


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._weights: list[Any] = []

    def __call__(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._weight(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output := f"value{len(self._nodes)}"], **attributes))
        return output

    def dense(self, inputs: str, layer: Dense) -> str:
        weights, bias = layer.unpack()
        return self("Add", self("MatMul", inputs, weights), bias)

    def session(self, file: Path, inputs: Sequence[str], eight_bits: bool) -> onnxruntime.InferenceSession:
        given = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in inputs]
        result = helper.make_tensor_value_info(self._nodes[-1].output[0], TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "network", given, [result], self._weights)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), file)
        if eight_bits:
            quantize_dynamic(file, file, extra_options={"DefaultTensorType": TensorProto.FLOAT})
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        return onnxruntime.InferenceSession(file, options)

    def _weight(self, array: Array) -> str:
        self._weights.append(numpy_helper.from_array(np.ascontiguousarray(array), f"weight{len(self._weights)}"))
        return str(self._weights[-1].name)


def span_graph(network: span_finder.SpanNetwork) -> Graph:
    """From (token, sentence, width) embeddings. The sentences of a call have one length, so nothing is padded."""
    graph, units = Graph(), len(network.gates.bias) // 8

    def of_gates(weights: Array) -> Array:
        return weights.reshape(2, 4, units, -1)[:, _ONNX_GATE_ORDER].reshape(2, 4 * units, -1)

    padded = graph("Pad", "x", np.array([1, 0, 0, 1, 0, 0]))
    before, after = (
        graph("Slice", padded, np.array([a]), np.array([b]), np.array([0])) for a, b in ((0, -2), (2, 999))
    )
    x = graph("Add", "x", graph("Relu", graph.dense(graph("Concat", before, "x", after, axis=2), network.convolution)))
    (of_inputs, bias), (of_states, _) = network.gates.unpack(), Dense(network.recurrent, network.gates.bias).unpack()
    biases = np.pad(of_gates(bias)[..., 0], ((0, 0), (0, 4 * units)))
    states = graph(
        "LSTM", x, of_gates(of_inputs.T), of_gates(of_states.T), biases, direction="bidirectional", hidden_size=units
    )
    states = graph("Reshape", graph("Transpose", states, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))
    graph(
        "Exp",
        graph.dense(graph("Relu", graph.dense(graph("Concat", x, states, axis=2), network.hidden)), network.output),
    )
    return graph


def expert_graph(expert: classifier.Expert) -> Graph:
    graph = Graph()
    graph.dense(graph("Relu", graph("Add", graph.dense("x", expert.hidden), "hashed")), expert.output)
    return graph


def cpu_seconds(jobs: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The best of some rounds, in turns."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(_ROUNDS):
        for name, job in jobs.items():
            began = time.process_time()
            job()
            best[name] = min(best[name], time.process_time() - began)
    return best


def main(shared: Path, scratch: Path) -> None:
    model = hatsumimi.load()
    network, experts = model.span_finder, model.classifier[:2]
    texts = [post.text for post in islice(read_posts([str(shared / "data/streams/ai-news.jsonl.gz")]), _POSTS)]
    vectors = model.words.vectors.astype(np.float32) * np.float32(VECTOR_SCALE)
    own_work, onnx_work = [], []
    for _, _, batch in batches(texts):
        reading = model.read(batch)
        tokens, morphemes = Tokens.of(reading.morphemes, model.words), reading.morphemes
        matches = model.lexicon.matches(morphemes)
        rows = token_features(morphemes, tokens.word_ids, matches, model.lexicon.first_typed_kind, characters().script)
        features = mention_features(tokens, reading.spans, reading.spans.keys(morphemes), model.classifier.hypernyms)
        own_work.append((morphemes, rows, features))
        embedded = network.embeddings[rows].sum(axis=1, dtype=np.float32) * np.float32(network.embedding_scale)
        starts = span_finder.sentence_starts(morphemes.gap, morphemes.pos)
        for length in np.unique(np.diff(starts)):
            onnx_work.append((0, {"x": embedded[np.arange(length)[:, None] + starts[:-1][np.diff(starts) == length]]}))
        for number, (expert, given) in enumerate(zip(experts, features[:2], strict=True), 1):
            weights = given.weights * expert.salience[given.topic]
            topic = (
                (weights[:, None] @ vectors[given.topic])[:, 0] * classifier.TOPIC_GAIN / (1 + weights.sum(1)[:, None])
            )
            x = np.hstack([vectors[given.words][..., : classifier.ROLE_WIDTH].reshape(len(topic), -1), topic])
            hashed = expert.hashed[given.ids].sum(axis=1, dtype=np.float32) * np.float32(expert.hashed_scale)
            onnx_work.append((number, {"x": x, "hashed": hashed}))

    def engine() -> Array:
        for morphemes, rows, features in own_work:
            span_finder.find_candidates(network, morphemes, rows)
            heard = classifier.opinions(*experts, model.classifier.signatures, features, model.words)
        return heard.name

    # With no layers, the span finder does what would stay: it sums embeddings, and runs the lattice.
    def without_products(layer: Dense) -> Dense:
        return layer._replace(weights=layer.weights[:, :0].copy())

    nothing = Dense(network.gates.weights[:0].copy(), network.gates.bias[:0].copy())
    outside = np.where(np.arange(LABELS) == OUTSIDE, 8, 0).astype(np.float32)
    bare = network._replace(
        convolution=nothing,
        gates=nothing,
        hidden=nothing,
        output=without_products(network.output)._replace(bias=outside),
    )

    def sessions(eight_bits: bool) -> list[onnxruntime.InferenceSession]:
        graphs = [(span_graph(network), ["x"]), *((expert_graph(expert), ["x", "hashed"]) for expert in experts)]
        return [graph.session(scratch / "network.onnx", inputs, eight_bits) for graph, inputs in graphs]

    def runtime(opened: list[onnxruntime.InferenceSession]) -> Array:
        for morphemes, rows, _ in own_work:
            span_finder.find_candidates(bare, morphemes, rows)
        return [opened[number].run(None, inputs)[0] for number, inputs in onnx_work][-1]

    def is_same_alone(session: onnxruntime.InferenceSession) -> bool:
        sentences = [inputs["x"] for number, inputs in onnx_work[:100] if not number]
        return all(
            (session.run(None, {"x": x})[0][:, :1] == session.run(None, {"x": x[:, :1].copy()})[0]).all()
            for x in sentences
        )

    def tag(name: str) -> None:
        with suppress(SystemExit):
            command(["tag", str(scratch / name), "-o", str(scratch / "tagged.jsonl")])

    (scratch / "all.jsonl").write_text(
        "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), "utf-8"
    )
    (scratch / "none.jsonl").write_text(json.dumps({"text": ""}))
    loop, opened = fugashi_loop(), {"ONNX Runtime, float32": sessions(False), "ONNX Runtime, 8 bits": sessions(True)}
    if not np.allclose(runtime(opened["ONNX Runtime, float32"]), engine(), atol=0.05):
        sys.exit("the graphs do not give the engine's answers")
    seconds = cpu_seconds(
        {"loop": lambda: [len(loop(text)) for text in texts], "The engine": engine}
        | {"tag": partial(tag, "all.jsonl"), "start": partial(tag, "none.jsonl")}
        | {name: partial(runtime, each) for name, each in opened.items()}
    )
    # This flatters ONNX Runtime, whose inputs are already gathered, and sorted by length.
    rest = seconds["tag"] - seconds["start"] - seconds["The engine"]
    same = {"The engine": True} | {name: is_same_alone(each[0]) for name, each in opened.items()}
    print_table(
        ["Networks on", "CPU seconds", "`tag` against the fugashi loop", "The same result in any batch"],
        (
            [
                name,
                f"{seconds[name]:.3f}",
                f"{seconds['loop'] / (rest + seconds[name]):.2f}x",
                "yes" if is_same else "no",
            ]
            for name, is_same in same.items()
        ),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
