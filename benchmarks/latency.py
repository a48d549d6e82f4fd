"""How soon an answer comes: start-up, the first run, one sentence at a time, and the other commands."""

import compileall
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from setting import Setting
from throughput import fugashi_loop
from timing import HATSUMIMI, cost_of, print_table

import hatsumimi

SENTENCE = "ライオンは漂白剤を6月に発売した。"
_SENTENCES = 3000
_KNOWN_NAMES = 2_000_000
_KANA = [chr(code) for code in range(ord("ァ"), ord("ン") + 1)]


def startup(setting: Setting) -> None:
    print_table(["Start-up", "Measured", "Target"], _startup_rows(setting))


def _startup_rows(setting: Setting) -> Iterator[Sequence[str]]:
    numpy = setting.best(sys.executable, "-c", "import numpy", rounds=5)
    yield '`python -c "import numpy"`', f"{numpy:.2f} s", ""
    for label, arguments, most in (
        ("`--help`", ["--help"], 3),
        ("`tag --help`", ["tag", "--help"], 3),
        ("`tag --text`, one sentence", ["tag", "--text", SENTENCE], 10),
    ):
        seconds = setting.best(*HATSUMIMI, *arguments, rounds=3)
        yield label, f"{seconds:.2f} s ({seconds / numpy:.1f}x)", f"under {most}x"

    posts = setting.posts.head(5000).path
    for command, is_read_only in (("tag", False), ("tag", True), ("discover", True)):
        environment = _fresh_install(setting.scratch / f"{command}-{is_read_only}", is_read_only)
        first, second = (setting.seconds(cost_of(*HATSUMIMI, command, posts, env=environment)) for _ in range(2))
        label = f"First `{command}` after {'a read-only ' * is_read_only}install"
        yield label, f"{first:.1f} s, then {second:.1f} s", "under 15 s"

    draw, known = random.Random(0), setting.scratch / "known.txt"
    known.write_text("".join("".join(draw.choices(_KANA, k=8)) + "\n" for _ in range(_KNOWN_NAMES)), "utf-8")
    without, given = (setting.best(*HATSUMIMI, "discover", posts, *more, rounds=2) for more in ((), ("--known", known)))
    yield f"`--known` with {_KNOWN_NAMES:,} names", f"{given - without:.1f} s more, {given:.1f} s in all", "2 s"

    tag, loop = hatsumimi.load().tag, fugashi_loop()
    tag(SENTENCE)
    texts = setting.posts.texts[:_SENTENCES]
    ours, theirs = zip(*((setting.timed(tag, text), setting.timed(loop, text)) for text in texts), strict=True)
    ratio = median(one / other for one, other in zip(ours, theirs, strict=True))
    yield "`model.tag(post)`, warm, median", f"{median(ours) * 1e6:.0f} µs ({ratio:.1f}x the loop)", "within 3x"


def _fresh_install(folder: Path, is_read_only: bool) -> dict[str, str]:
    """The environment that runs a copy of the package with no machine code."""
    package = folder / "hatsumimi"
    shutil.copytree(Path(hatsumimi.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(package, quiet=1)
    if is_read_only:
        # A file in the cache folder's place stops root too, which permissions would not.
        for marker in package.rglob("__init__.py"):
            (marker.parent / "__pycache__").touch()
    return {"PYTHONPATH": str(folder), "XDG_CACHE_HOME": str(folder / "cache"), "NUMBA_CACHE_DIR": ""}


def commands(setting: Setting) -> None:
    """With start-up, as a user waits for them."""
    from http_api import ENTRIES, fill
    from wikipedia import XML

    fill(db := setting.scratch / "large.db", setting.posts.texts)
    dump, out = setting.data(XML), setting.scratch
    timed = {
        f"`train` on {dump.stat().st_size / 1e6:.1f} MB of bzip2": ("train", "--wikipedia", dump, "-o", out / "model"),
        f"`kb list`, the top of {ENTRIES:,} entries": ("kb", "list", "--db", db, "--limit", 50),
        "`kb list`, all of them": ("kb", "list", "--db", db, "--format", "jsonl"),
        "`export csv`, all of them": ("export", "csv", "--db", db, "-o", out / "names.csv"),
        "`export mecab`, all of them": ("export", "mecab", "--db", db, "-o", out / "mecab.csv"),
    }
    costs = ((label, cost_of(*HATSUMIMI, *arguments)) for label, arguments in timed.items())
    rows = ((label, f"{setting.seconds(cost):.1f}", f"{cost.megabytes:.0f}") for label, cost in costs)
    print_table(["Other commands", "Seconds", "Peak MB"], rows)


def interfaces(setting: Setting) -> None:
    script = Path(__file__).with_name("http_api.py")
    subprocess.run([sys.executable, script, setting.shared, "--rounds", str(setting.rounds)], check=True)
    print()
