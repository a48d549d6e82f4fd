"""A stage on a Ray cluster, as one task an item. Stages keep no state, so Ray may run a lost task again."""

import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import version
from threading import Event, Lock
from typing import Any

from hatsumimi.errors import HatsumimiError
from hatsumimi.runners.base import Item, MakeStage, Result
from hatsumimi.runners.parcel import pack
from hatsumimi.runners.ray_session import LOCAL, check_address, session
from hatsumimi.sources.background import Background

_RETRIES = 5
_AHEAD_PER_CPU = 4

_stages: dict[str, Callable[[Any], Any]] = {}
"""In a worker, the stage of the run that it served last."""


class Cluster:
    """`cpus` is the size of a local cluster, or the size that another may grow to."""

    def __init__(self, address: str = LOCAL, cpus: int | None = None) -> None:
        check_address(address)
        self._address = address
        self._cpus = cpus

    def map(self, make_stage: MakeStage[Item, Result], items: Iterable[Item]) -> Iterator[Result]:
        parcel = pack(make_stage)
        with session(self._address, self._cpus):
            import ray

            # Inside a list, the parcel is fetched only by a worker that lacks the stage.
            run = uuid.uuid4().hex, version("hatsumimi"), [ray.put(parcel)]
            task = ray.remote(max_retries=_RETRIES)(_work)
            submitting, ended = Lock(), Event()

            def submitted() -> Iterator[Any]:
                for item in items:
                    with submitting:
                        if ended.is_set():
                            return
                        # Ray's own pickling would make arrays read-only, a new type for every kernel.
                        reference = task.remote(*run, pickle.dumps(item))
                    yield reference

            cpus = max(int(ray.cluster_resources().get("CPU", 0)), self._cpus or 1)
            try:
                with Background([submitted()], _AHEAD_PER_CPU * cpus) as references:
                    yield from map(_result_of, references)
            finally:
                with submitting:
                    ended.set()


def _result_of(reference: Any) -> Any:
    import ray
    from ray.exceptions import RayError, RayTaskError

    try:
        return pickle.loads(ray.get(reference))
    except RayTaskError as error:
        if "No module named" in str(error):
            raise HatsumimiError("a Ray node cannot import hatsumimi; install this version on every node") from None
        raise error.cause from None
    except RayError as error:
        raise HatsumimiError(
            f"Ray lost a batch for good ({type(error).__name__}); check the nodes and their memory, and run again"
        ) from None


def _work(run: str, wanted: str, parcel: list[Any], item: bytes) -> bytes:
    if run not in _stages:
        import ray

        if (found := version("hatsumimi")) != wanted:
            raise HatsumimiError(f"a Ray node has hatsumimi {found}, not {wanted}; install one version on every node")
        _stages.clear()
        _stages[run] = pickle.loads(ray.get(parcel[0]))()
    return pickle.dumps(_stages[run](pickle.loads(item)))
