import subprocess
import sys

import pytest

pytest.importorskip("schemathesis")

# A schema cannot say that a name must stand in its text, so valid-looking requests may be refused.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_generated_requests_get_documented_answers(url, tmp_path):
    run = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}openapi.json", "--checks", CHECKS]
    options = ["--seed", "1", "--max-examples", "8", "--phases", "coverage,fuzzing", "--generation-database", "none"]
    result = subprocess.run([*run, *options], cwd=tmp_path, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stdout + result.stderr
