import pytest

from sennit import Sennit

# In each, `enrol` makes a `Hook`, whose constructor calls `probe`.
MAKERS = {
    "python": {
        "a.py": "from b import Hook\n\ndef enrol() -> Hook:\n    return Hook()\n",
        "b.py": "from c import probe\n\nclass Hook:\n    def __init__(self):\n        probe()\n",
        "c.py": "def probe():\n    return 1\n",
    },
    "inherited": {
        "a.py": "from b import Hook\n\ndef enrol():\n    return Hook()\n",
        "b.py": "from c import probe\n\nclass Base:\n    def __init__(self):\n        probe()\n\n"
        "class Hook(Base):\n    pass\n",
        "c.py": "def probe():\n    return 1\n",
    },
    "typescript": {
        "a.ts": "import { Hook } from './b';\nexport function enrol() { return new Hook(); }\n",
        "b.ts": "import { probe } from './c';\nexport class Hook {\n constructor() { probe(); }\n}",
        "c.ts": "export function probe() { return 1; }\n",
    },
    "ruby": {
        "a.rb": "def enrol\n  Hook.new\nend\n",
        "b.rb": "class Hook\n  def initialize\n    probe()\n  end\nend\n",
        "c.rb": "def probe\n  1\nend\n",
    },
    "php": {
        "a.php": "<?php\nfunction enrol() { return new Hook(); }\n",
        "b.php": "<?php\nclass Hook {\n  function __construct() { probe(); }\n}\n",
        "c.php": "<?php\nfunction probe() { return 1; }\n",
    },
    "java": {
        "A.java": "class A {\n  Hook enrol() { return new Hook(); }\n}\n",
        "Hook.java": "class Hook {\n  Hook() { C.probe(); }\n}\n",
        "C.java": "class C {\n  static int probe() { return 1; }\n}\n",
    },
    "csharp": {
        "A.cs": "class A {\n  Hook enrol() { return new Hook(); }\n}\n",
        "Hook.cs": "class Hook {\n  public Hook() { C.probe(); }\n}\n",
        "C.cs": "class C {\n  public static int probe() { return 1; }\n}\n",
    },
    "kotlin": {
        "a.kt": "package p\n\nfun enrol(): Hook {\n  return Hook()\n}\n",
        "b.kt": "package p\n\nclass Hook {\n  constructor() {\n    probe()\n  }\n}\n",
        "c.kt": "package p\n\nfun probe(): Int {\n  return 1\n}\n",
    },
    "swift": {
        "a.swift": "func enrol() -> Hook { return Hook() }\n",
        "b.swift": "class Hook {\n  init() { probe() }\n}\n",
        "c.swift": "func probe() -> Int { return 1 }\n",
    },
    "cpp": {
        "a.cpp": '#include "b.hpp"\nHook* enrol() { return new Hook(); }\n',
        "b.hpp": "class Hook {\n public:\n  Hook();\n};\n",
        "b.cpp": '#include "b.hpp"\nHook::Hook() { probe(); }\n',
        "c.cpp": "int probe() { return 1; }\n",
    },
}


@pytest.fixture(scope="module")
def makers(tmp_path_factory):
    root = tmp_path_factory.mktemp("makers")
    with Sennit(root / "home", profile="fast") as memory:
        for language, files in MAKERS.items():
            (root / language).mkdir()
            for name, text in files.items():
                (root / language / name).write_text(text)
            memory.index(root / language, group=language)
        yield memory


def chain(result):
    longest = max((why["path"] for why in result.trace["hits"].values()), key=len)
    return [name.rpartition(".")[2] for name in longest]


@pytest.mark.parametrize("language", MAKERS)
def test_a_chain_goes_through_a_constructor(makers, language):
    names = chain(makers.search("how does enrol reach probe", group=language))
    assert (names[:2], names[-1:]) == (["enrol", "Hook"], ["probe"])


@pytest.mark.parametrize(
    "query",
    ["path from enrol to probe", "how is probe reached from enrol", "enrol 是怎么调用到 probe 的"],
)
def test_the_ends_can_be_named_in_other_words(makers, query):
    assert chain(makers.search(query, group="python")) == ["enrol", "Hook", "__init__", "probe"]
