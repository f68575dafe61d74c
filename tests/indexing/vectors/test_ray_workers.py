import json
import os
import secrets
import shlex
import socket
import subprocess
import sys
import tempfile

import pytest

from sennit import InputError, Sennit, SennitError
from tests.conftest import EXAMPLES
from tests.inspection import found, sql

# Ray listens on every interface, and may probe cloud metadata addresses. So it gets a network with
# only loopback, and a process namespace that takes all of its processes along when it ends.
APART = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
HEAD = (
    "-m ray.scripts.scripts start --head --node-ip-address 127.0.0.1 --port 6379 --num-cpus 2 "
    "--include-dashboard false --disable-usage-stats --object-store-memory 100000000"
)
PROGRAM = """
import json, sys
from sennit import Sennit

with Sennit(sys.argv[1]) as memory:
    report = memory.index(*sys.argv[2:], ray="127.0.0.1:6379")
    here = [name for name in ("onnxruntime", "pypdfium2") if name in sys.modules]
    print(json.dumps({**report.to_dict(), "loaded here": here}))
"""


@pytest.mark.services
def test_a_cluster_parses_and_embeds_what_one_process_would(memory, folder, tmp_path):
    paths = [EXAMPLES / "workspace", folder({"broken.pdf": "not a PDF"})]
    alone = memory.index(paths)
    index = shlex.join([sys.executable, "-c", PROGRAM, *map(str, [tmp_path / "spread", *paths])])
    with tempfile.TemporaryDirectory() as short:  # Socket paths have a limit.
        head = f"{shlex.quote(sys.executable)} {HEAD} --temp-dir {short} >&2"
        command = [*APART, "sh", "-c", f"ip link set lo up && {head} && {index}"]
        done = subprocess.run(
            command,
            env=os.environ | ON_LOOPBACK | {"RAY_AUTH_TOKEN": secrets.token_hex(32)},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    assert report["loaded here"] == []
    assert (report["embedded"], report["skipped"]) == (alone.embedded, alone.to_dict()["skipped"])
    chunks = "SELECT body FROM chunks ORDER BY id"
    assert sql(tmp_path / "spread/ledger.db", chunks) == sql(memory.home / "ledger.db", chunks)
    with Sennit(tmp_path / "spread") as spread:
        query = "certificates for releasing the app"
        assert found(spread, query)[0] == found(memory, query)[0]


def test_a_wrong_address_fails_at_once_and_starts_no_cluster(memory, folder):
    notes = folder({"a.md": "Alpha."})
    with pytest.raises(InputError, match="HOST:PORT"):
        memory.index(notes, ray="local")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SennitError, match="cluster is running"):
            memory.index(notes, ray=f"127.0.0.1:{deaf.getsockname()[1]}")
    assert memory.list() == []
