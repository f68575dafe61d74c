import pytest

from sennit.code.roles import code_role

PATHS = {
    "test": "r/tests/a.py r/test_a.py r/a_test.go r/a.spec.ts r/QueueTest.java r/AppTests/A.swift",
    "example": "r/examples/a.rs r/example_test.go r/Button.stories.tsx",
    "legacy": "r/compat.py r/vendor/a.go r/index.d.ts",
    "source": "r/latest.py r/testing.py r/Contest.java r/com/example/App.java demo/app.py",
}


@pytest.mark.parametrize("role", PATHS)
def test_roles_by_path(role):
    assert {code_role(path, "run()") for path in PATHS[role].split()} == {role}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ('"""Jobs."""\nfrom .a import (\n    A,  # first\n)\n__all__ = [\n "A",\n]', "reexport"),
        ("export * from './a';\nexport {\n  b,\n} from './b';", "reexport"),
        ("module.exports = require('./lib');", "reexport"),
        ("pub mod a;\npub use a::{\n  B,\n};", "reexport"),
        ("import os\nLIMIT = 3", "source"),
        ("export const a = () => 1;", "source"),
        ("// Only a comment.", "source"),
        ("#[cfg(test)]\nmod tests {\n}", "test"),
    ],
)
def test_roles_by_text(text, role):
    assert code_role("r/lib", text) == role
