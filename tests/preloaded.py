"""What the tests' fork server imports for its children. It opens no store and runs no model."""

import gc
import os
import warnings
from importlib import import_module

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
for _name in ("sennit.client", "onnxruntime", "pytest", "tzlocal", "tests.kills.trials"):
    import_module(_name)
import_module("rjieba").tag("港口")  # Loads its dictionaries.
# The fork server has never used LanceDB, so no fork can catch it in the middle of something.
warnings.filterwarnings("ignore", "lancedb fork support")
gc.freeze()  # Or each child's first collection walks, and so copies, all of it.
