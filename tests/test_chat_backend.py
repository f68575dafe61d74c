import runpy
from pathlib import Path

from fastapi.testclient import TestClient

EXAMPLE = Path(__file__).parent.parent / "examples" / "chat_backend.py"


def test_it_answers_from_the_notes_and_from_each_users_own_turns(tmp_path, monkeypatch):
    monkeypatch.setenv("SENNIT_HOME", str(tmp_path))
    example = runpy.run_path(str(EXAMPLE))
    with example["memory"], TestClient(example["app"]) as client:

        def say(address, message):
            return client.post(f"/chat/{address}", json={"message": message})

        assert "notes/decisions/" in say("ada/1", "Why did we pick Fastlane?").text
        say("ada/1", "My ferret is called Biscuit.")
        assert "Biscuit" in say("ada/2", "What is my ferret called?").text
        assert "Biscuit" not in say("bo/1", "What is my ferret called?").text
        assert client.get("/about/ada").json()[0]["text"] == "My ferret is called Biscuit."
        assert say("bo/1", " ").status_code == 422
