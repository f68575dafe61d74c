import subprocess
import sys

SCRIPT = """
import os, dotenv
import sennit.stores.knowledge.graphiti_import
print(os.environ.get("FROM_DOTENV"))
dotenv.load_dotenv()
print(os.environ.get("FROM_DOTENV"))
"""


def test_a_dotenv_file_is_loaded_only_when_the_user_asks(tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=yes\n")
    command = [sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["None", "yes"]
