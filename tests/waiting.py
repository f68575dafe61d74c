"""Waiting for what another thread or process does."""

import time

PATIENCE_SECONDS = 180
"""Only a test that fails waits this long."""


def eventually(condition):
    """The first true value that it gives."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.05)
    return value
