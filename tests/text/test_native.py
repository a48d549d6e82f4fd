import pickle
import runpy

KERNEL = """
from hatsumimi.text.native import kernel

@kernel
def double(number):
    return 2 * number
"""


def test_code_that_an_older_version_left_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "kernels.py").write_text(KERNEL)

    def run():
        double = runpy.run_path(str(tmp_path / "kernels.py"), run_name="__main__")["double"]
        return double(2), len(double.stats.cache_hits)

    assert [run(), run()] == [(4, 0), (4, 1)]
    [index] = tmp_path.rglob("*.nbi")
    with index.open("rb") as file:
        version = pickle.load(file)
    index.write_bytes(pickle.dumps(version) + b"chatsumimi.gone\nCandidates\n.")
    assert [run(), run()] == [(4, 0), (4, 1)]
