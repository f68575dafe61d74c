"""With the models cached and no hosted model configured, nothing reaches for the network."""

import os
import select
import socket
import subprocess
import sys

import pytest

from sennit import InputError, Sennit
from tests.conftest import EXAMPLES

PROGRAM = """
import contextlib, os, socket, sys

def audit(event, arguments):
    lookup = event in ("socket.getaddrinfo", "socket.gethostbyname")
    if lookup or event in ("socket.connect", "socket.sendto"):
        os.write(1, f"NETWORK {event} {arguments}\\n".encode())
        raise OSError("offline")

sys.addaudithook(audit)
from sennit import Sennit

with Sennit(sys.argv[1]) as memory:
    memory.index(sys.argv[2])
    memory.add({"id": "m", "text": "We picked Fastlane."})
    print("FOUND", memory.search("why did we pick Fastlane?", profile="precise").hits[0].source)
    memory.feedback("m", query="Fastlane")
    memory.forget("m", purge=True)

print("CONTROL that the hook sees an attempt", flush=True)
with contextlib.suppress(OSError), socket.socket() as control:
    control.connect(("127.0.0.1", int(sys.argv[3])))
"""


def test_indexing_and_searching_open_no_connection(examples, tmp_path):
    examples.search("why did we pick Fastlane?", profile="precise")  # Caches the models.
    # As a user has it: keys lie about, and nobody has turned any telemetry off.
    quiet = ("TELEMETRY", "TRACING", "ANALYTICS", "OFFLINE")
    environment = {k: v for k, v in os.environ.items() if not any(word in k for word in quiet)}
    for provider in ("OPENAI", "ANTHROPIC", "CO", "VOYAGE", "LANGSMITH"):
        environment[f"{provider}_API_KEY"] = "unused"
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        # The hook cannot see native code, whose HTTP clients come here instead.
        port = proxy.getsockname()[1]
        environment = {k: v for k, v in environment.items() if not k.lower().endswith("_proxy")}
        environment |= dict.fromkeys(("http_proxy", "https_proxy"), f"http://127.0.0.1:{port}")
        arguments = [tmp_path / "home", EXAMPLES / "workspace", str(port)]
        command = [sys.executable, "-c", PROGRAM, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert select.select([proxy], [], [], 0)[0] == []
    assert done.returncode == 0, done.stderr
    said = [line.split()[0] for line in done.stdout.splitlines()]
    assert said == ["FOUND", "CONTROL", "NETWORK"], done.stdout


@pytest.mark.parametrize("url", ["s3://bucket/home", "gs://bucket/home"])
def test_an_object_store_without_keys_is_refused_before_it_can_look_for_some(tmp_path, url):
    with pytest.raises(InputError, match="storage_options"):
        Sennit(tmp_path, documents_url=url, storage_options={"region": "us-east-1"})
