"""Running token sequences through ONNX Runtime."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from sennit.core.errors import ModelError
from sennit.core.heap import return_free_memory
from sennit.models.protocols import Vectors

CPU_BATCH_TOKENS = 512
GPU_BATCH_TOKENS = 16_384
MAX_WORKERS = 16
MAX_THREADS_PER_RUN = 4
INPUTS = ("input_ids", "attention_mask", "token_type_ids")
CPU = "CPUExecutionProvider"
CUDA = "CUDAExecutionProvider"


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    first_length: int
    """The tokens after these belong to the second text of a pair."""


def has_cuda() -> bool:
    return CUDA in _runtime().get_available_providers()


class Session:
    """Shares no lock or queue between calls, so a query runs beside a bulk call, not behind it."""

    def __init__(self, path: Path) -> None:
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = min(_cores(), MAX_THREADS_PER_RUN)
        # Memory is planned for each input shape, and lengths seldom repeat.
        options.enable_mem_pattern = False
        # Spinning gains a fifth on an idle machine, and halves the speed beside a busy thread.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        providers = [CUDA, CPU] if has_cuda() else [CPU]
        # On a CPU the fused operator takes five times as long as its two parts.
        disabled = [] if has_cuda() else ["SkipLayerNormFusion"]
        try:
            self._session = runtime.InferenceSession(
                path, options, providers=providers, disabled_optimizers=disabled
            )
        except Exception as error:  # The runtime's errors share no narrower base.
            raise ModelError(
                f"Cannot load {path} ({str(error)[-120:].strip()}). Delete it to have it made anew."
            ) from error
        return_free_memory()  # The weights were read, and then packed into a copy.
        self._inputs = [value.name for value in self._session.get_inputs()]
        if unknown := set(self._inputs) - set(INPUTS):
            raise ModelError(
                f"{path} takes an input that Sennit lacks ({min(unknown)}). "
                "Put 'torch:' before the model's name."
            )
        on_gpu = CUDA in self._session.get_providers()
        self._workers = 1 if on_gpu else min(_cores(), MAX_WORKERS)
        self._budget = GPU_BATCH_TOKENS if on_gpu else CPU_BATCH_TOKENS
        if "attention_mask" not in self._inputs:
            self._budget = 0

    def run(self, rows: Sequence[Tokens], reduce: Callable[[Vectors, int], Vectors]) -> Vectors:
        """Stack `reduce(output, length)` of each row, in the order given."""
        results: dict[int, Vectors] = {}

        def work(batch: list[int]) -> None:
            outputs = self._run_batch([rows[index] for index in batch])
            for index, output in zip(batch, outputs, strict=True):
                results[index] = reduce(output, len(rows[index].ids)).copy()

        batches = list(_batches([len(row.ids) for row in rows], self._budget))
        if len(batches) == 1:
            work(batches[0])
        else:
            # A batch to each core beats all cores on each batch: the operators are small.
            with ThreadPoolExecutor(self._workers, "sennit-model") as pool:
                list(pool.map(work, batches))
        return np.stack([results[index] for index in range(len(rows))])

    def _run_batch(self, rows: Sequence[Tokens]) -> Any:
        ids, mask, types = np.zeros((3, len(rows), max(len(row.ids) for row in rows)), np.int64)
        for index, row in enumerate(rows):
            ids[index, : len(row.ids)] = row.ids
            mask[index, : len(row.ids)] = 1
            types[index, row.first_length : len(row.ids)] = 1
        feed = dict(zip(INPUTS, (ids, mask, types), strict=True))
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0]


def _batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices, longest first, in batches that stay within `budget` tokens once padded."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _runtime() -> Any:
    # Read as the library loads; the call below comes too late to stop its first event.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
