"""With the models cached and no hosted model configured, nothing reaches for the network."""

import os
import shutil
import subprocess
import sys

import pytest

from sennit import InputError, Sennit
from tests.conftest import EXAMPLES

PROGRAM = """
import os, sys

def audit(event, arguments):
    lookup = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if lookup or event in ("socket.connect", "socket.sendto"):
        os.write(1, f"NETWORK {event} {arguments}\\n".encode())

sys.addaudithook(audit)
from sennit import Sennit

with Sennit(sys.argv[1]) as memory:
    memory.index(sys.argv[2])
    memory.add({"id": "m", "text": "We picked Fastlane."})
    print("FOUND", memory.search("why did we pick Fastlane?", profile="precise").hits[0].source)
    memory.feedback("m", query="Fastlane")
    memory.forget("m", purge=True)
"""


def test_indexing_and_searching_open_no_connection(examples, tmp_path):
    examples.search("why did we pick Fastlane?", profile="precise")  # Caches the models.
    # As a user has it: keys lie about, and nobody has turned any telemetry off.
    quiet = ("TELEMETRY", "TRACING", "ANALYTICS", "OFFLINE")
    environment = {k: v for k, v in os.environ.items() if not any(word in k for word in quiet)}
    for provider in ("OPENAI", "ANTHROPIC", "CO", "VOYAGE", "LANGSMITH"):
        environment[f"{provider}_API_KEY"] = "unused"
    command = [sys.executable, "-c", PROGRAM, tmp_path / "home", EXAMPLES / "workspace"]
    trace = tmp_path / "trace"
    if shutil.which("strace"):
        # This sees native code too, and makes each attempt fail, so that none leaves the machine.
        watched = ("-e", "trace=connect,sendmmsg", "-e", "inject=connect:error=ENETUNREACH")
        command = ["strace", "-f", "--seccomp-bpf", "-o", trace, *watched, *command]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert "FOUND" in done.stdout, done.stderr
    assert done.returncode == 0
    assert "NETWORK" not in done.stdout
    assert not trace.exists() or "AF_INET" not in trace.read_text()


@pytest.mark.parametrize("url", ["s3://bucket/home", "gs://bucket/home"])
def test_an_object_store_without_keys_is_refused_before_it_can_look_for_some(tmp_path, url):
    with pytest.raises(InputError, match="storage_options"):
        Sennit(tmp_path, documents_url=url, storage_options={"region": "us-east-1"})
