"""Starting or joining a Ray cluster, with no contact beyond it."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from hatsumimi.errors import HatsumimiError

LOCAL, AUTO = "local", "auto"
_CONNECT_SECONDS = 5

# Ray reads these as it is imported, and a local cluster's processes inherit them.
SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, on every system: use the loopback address, and do not find another by way of public DNS.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Or a call after the end of a session would start a cluster with Ray's own defaults.
    "RAY_ENABLE_AUTO_CONNECT": "0",
    # Or a plain `kill` would print a native stack trace.
    "RAY_DISABLE_FAILURE_SIGNAL_HANDLER": "1",
    # Or a fault would be followed by a traceback for each batch that was queued behind it.
    "RAY_IGNORE_UNHANDLED_ERRORS": "1",
}


def check_address(address: str) -> None:
    """Refuse at once what Ray would retry for minutes."""
    if find_spec("ray") is None:
        raise HatsumimiError("--ray needs Ray; install hatsumimi with its [ray] extra")
    if address in (LOCAL, AUTO):
        return
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16) or "/" in host:
        raise HatsumimiError(f"--ray {address}: not an address; give the head node's HOST:PORT, `auto`, or nothing")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise HatsumimiError(f"--ray {address}: {reason}; start the cluster, or check its address") from None


@contextmanager
def session(address: str, local_cpus: int | None = None) -> Iterator[None]:
    """Be connected to a cluster. A local one lasts as long as the block; a connection made before is left alone."""
    # With a token of its own, a local cluster runs no code for this machine's other users.
    token = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()} if address == LOCAL else {}
    with patch.dict(os.environ, SETTINGS):
        import ray

        if ray.is_initialized():
            yield
            return
        os.environ.update(token)
        # Ray would print its warnings, such as of a lost node, among the results on standard output.
        with patch("ray._private.worker.print_to_stdstream", _warn):
            try:
                _connect(address, local_cpus)
                yield
            finally:
                ray.shutdown()


def _warn(message: dict[str, Any], **_: object) -> None:
    logging.getLogger("hatsumimi").warning("Ray: %s", " ".join(message["lines"]).partition("\n")[0][:300])


def _connect(address: str, local_cpus: int | None) -> None:
    import ray

    # Having no TPU keeps Ray from asking a cloud's metadata server about one.
    local: dict[str, Any] = {"num_cpus": local_cpus, "num_gpus": 0, "resources": {"TPU": 0}, "include_dashboard": False}
    try:
        # Even with the dashboard and usage reports off, Ray's API server asks three clouds' metadata addresses
        # where it runs. No setting stops that, and tasks do not need the server.
        with patch("ray._private.node.Node.start_api_server"):
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **(local if address == LOCAL else {}))
    except (ConnectionError, RuntimeError, ValueError) as error:
        reason = " ".join(str(error.__cause__ or error).split()).partition(". Please")[0][:300]
        cure = "run this on a node of a running cluster, with its versions of Ray and Python"
        raise HatsumimiError(f"--ray {address}: {reason}" + f"; {cure}" * (address != LOCAL)) from None
