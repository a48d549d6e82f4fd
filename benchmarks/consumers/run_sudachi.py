"""run_sudachi.py MODE [EXPORT]: JSON texts in, their tokens' offsets out. It runs under SudachiPy 0.6 and 0.7."""

import json
import subprocess
import sys
from pathlib import Path

import sudachidict_core
import sudachipy

mode, *exports = sys.argv[1:]
system = Path(sudachidict_core.__file__).parent / "resources" / "system.dic"
built = [f"{export}.{sudachipy.__version__}.dic" for export in exports]
for export, binary in zip(exports, built, strict=True):
    Path(binary).unlink(missing_ok=True)
    build = [sys.executable, "-c", "from sudachipy.command_line import main; main()", "ubuild"]
    subprocess.run([*build, "-s", system, "-o", binary, export], check=True)
dictionary = sudachipy.Dictionary(config=sudachipy.Config(system=str(system), user=built))
tokenizer = dictionary.create(mode) if sudachipy.__version__.startswith("0.6") else dictionary.tokenizer(mode)
texts = json.load(sys.stdin)
print(json.dumps([[(word.begin(), word.end()) for word in tokenizer.tokenize(text)] for text in texts]))
