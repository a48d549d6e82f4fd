import os
import tempfile
from unittest.mock import patch

import pytest

from hatsumimi.runners.ray_session import SETTINGS, session

NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "resources": {"TPU": 0}, "include_dashboard": False}
NOTICE_A_LOST_NODE_SOON = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 300}


@pytest.fixture(scope="module")
def two_nodes():
    """A real Ray cluster on loopback, with this process connected to its head."""
    # Not pytest's folder, whose name is too long for a socket's.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        patch.dict(os.environ, SETTINGS, RAY_TMPDIR=folder),
    ):
        cluster = pytest.importorskip("ray.cluster_utils").Cluster(enable_token_auth=False)
        try:
            # As in the product's local cluster: the API server would ask cloud metadata addresses.
            with patch("ray._private.node.Node.start_api_server"):
                cluster.add_node(**NODE, no_monitor=True, _system_config=NOTICE_A_LOST_NODE_SOON)
            cluster.add_node(**NODE)
            with session(cluster.address):
                yield cluster
        finally:
            cluster.shutdown()
