import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.code.parsing import guess_code, is_code, read_code
from sennit.core.errors import InputError, UnreadableError
from sennit.core.types.sources import Import
from tests.code.parsing.samples import SAMPLES


def read(name, text=None, max_chars=1200):
    return read_code(SAMPLES[name] if text is None else text, f"jobs/{name}", max_chars)


def assert_tiles(source, text, max_chars):
    lines, done = text.split("\n"), 0
    for block in source.blocks:
        first, last = block.lines
        assert done < first <= last
        assert not "".join(lines[done : first - 1]).strip()
        assert block.text == "\n".join(lines[first - 1 : last])
        assert len(block.text) <= max_chars or first == last
        done = last
    assert not "".join(lines[done:]).strip()


SYMBOLS = {
    "queue.py": "constant MAX_TRIES, class Queue, method Queue.__init__, method Queue.push, "
    "function validate, function validate.check",
    "queue.js": "constant MAX_TRIES, class Queue, method Queue.constructor, method Queue.push, "
    "method Queue.drain, function validate, function create",
    "queue.ts": "constant MAX_TRIES, type Place, interface Sink, method Sink.push, class Queue, "
    "method Queue.constructor, method Queue.push, function validate",
    "queue.go": "constant MaxTries, constant minTries, struct Queue, method Queue.push, "
    "function validate",
    "queue.rs": "constant MAX_TRIES, struct Queue, method Queue.push, function validate, macro job",
    "Queue.java": "class Queue, constant Queue.MAX_TRIES, method Queue.Queue, method Queue.push, "
    "enum Queue.State",
    "queue.c": "macro MAX_TRIES, macro CLAMP, struct queue_t, struct queue, type callback, "
    "declaration validate, function push",
    "queue.cpp": "namespace jobs, class jobs.Queue, method jobs.Queue.~Queue, "
    "method jobs.Queue.operator==, type jobs.Place, method jobs.Queue.push, function PushesJobs",
    "Queue.swift": "variable maxTries, type Place, interface Sink, method Sink.accept, "
    "class Queue, property Queue.isEmpty, method Queue.init, method Queue.push",
}
PUSH = {
    "queue.py": ("async def push(self, job: Job) -> int", "@retry("),
    "queue.js": ("async push(job)", "/**"),
    "queue.ts": ("async push(job: Job): Promise<Place>", "/** Add a job. */"),
    "queue.go": ("func (q *Queue) push(job Job) (int, error)", "// Add a job."),
    "queue.rs": ("fn push(&mut self, job: Job) -> Result<usize, Error>", "/// Add a job."),
    "Queue.java": ("public int push(Job job) throws IOException", "/**"),
    "queue.c": ("const char * push(queue_t *queue, job_t *job)", "/* Add a job. */"),
    "queue.cpp": ("template <typename T> Place& Queue::push(const Job& job)", "/// Add a job."),
    "Queue.swift": ("func push(_ job: Job) throws -> Place", "/// Add a job."),
}
IMPORTS = {
    "queue.py": [("logging",), (".store", "Store"), (".store", "open_store", "connect")],
    "queue.js": [("./store", "", "Store"), ("./db", "open", "connect")],
    "queue.ts": [
        ("./store.js", "default", "Base"),
        ("./store.js", "Store"),
        ("./store.js", "open", "connect"),
        ("./jobs", "*"),
    ],
    "queue.go": [("fmt",), ("example.com/jobs/store", "", "db")],
    "queue.rs": [
        ("crate", "store"),
        ("crate::store::disk", "Disk"),
        ("crate::store::disk", "Mode", "DiskMode"),
        ("crate::store", "Store"),
    ],
    "Queue.java": [("com.acme.store", "Store"), ("com.acme.Checks", "*")],
    "queue.c": [("stdio.h",), ("store.h",)],
    "queue.cpp": [("store.h",)],
    "Queue.swift": [("Foundation",)],
}


@pytest.mark.parametrize("name", SAMPLES)
def test_symbols_and_imports(name):
    source = read(name)
    assert (source.kind, source.title) == ("code", name)
    assert ", ".join(f"{s.kind} {s.qualified}" for s in source.code.symbols) == SYMBOLS[name]
    assert list(source.code.imports) == [Import(*parts) for parts in IMPORTS[name]]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_definition_has_its_signature_doc_and_leading_lines(name):
    push = [symbol for symbol in read(name).code.symbols if symbol.name == "push"][-1]
    first_line = SAMPLES[name].split("\n")[push.lines[0] - 1].strip()
    assert (push.signature, first_line) == PUSH[name]
    assert push.doc.split("\n")[0] == "Add a job."


@pytest.mark.parametrize("name", SAMPLES)
def test_references_know_receivers_and_skip_locals_and_builtins(name):
    references = read(name).code.references
    calls = {r.name: r.receiver for r in references if r.kind == "calls" and "push" in r.scope}
    assert calls["validate"] == ""
    if name != "queue.c":
        assert "Store" in calls["save"]
        assert any(r.name == "Base" and r.kind == "inherits" for r in references)
    noise = {"len", "job", "size", "parseInt", "println", "printf", "print", "T", "vector", "strip"}
    assert not noise & {reference.name for reference in references}


def test_a_reference_is_kept_for_each_line():
    text = "def run():\n" + "    step(1)\n" * 60
    source = read("run.py", text, 300)
    assert [r.line for r in source.code.references] == list(range(2, 62))


def test_a_doc_comment_may_stand_a_line_apart():
    drain = next(s for s in read("queue.js").code.symbols if s.name == "drain")
    assert drain.doc == "Empty the queue."


def test_tsx_components():
    text = "import { Row } from './row';\nexport default function List() {\n  return <Row />;\n}\n"
    code = read("list.tsx", text).code
    assert [symbol.name for symbol in code.symbols] == ["List"]
    assert ("Row", "uses", "List") in [(r.name, r.kind, r.scope) for r in code.references]


def test_a_header_is_read_as_cpp_when_it_is():
    assert read("queue.h", SAMPLES["queue.cpp"]).code.language == "cpp"
    assert read("queue.h", SAMPLES["queue.c"]).code.language == "c"


def test_preprocessor_branches_do_not_cost_a_class_its_methods():
    text = (
        "class Queue {\n#if OLD\n  void push(int job) {\n#else\n  void push(long job) {\n#endif\n"
        "    save(job);\n  }\n  void drain() {}\n};\n"
    )
    assert "Queue.drain" in [symbol.qualified for symbol in read("queue.cpp", text).code.symbols]


def test_a_small_class_is_one_block_and_a_large_one_a_block_for_each_method():
    assert ("Queue",) in [b.headings for b in read("queue.py").blocks if "def push" in b.text]
    blocks = {block.headings: block.text for block in read("queue.py", max_chars=330).blocks}
    assert blocks["Queue",].startswith("# Shared by all workers.\n@register")
    assert blocks["Queue", "push"].startswith("    @retry(")
    assert blocks["Queue", "push"].endswith("save(job, size)")


def test_a_long_function_is_split_evenly_between_statements():
    statement = "    total += weigh(\n        first_argument,\n        second_argument,\n    )\n"
    blocks = read("sum.py", "def add():\n" + statement * 16, 1000).blocks
    assert [block.headings for block in blocks] == [("add",)] * 2
    assert blocks[1].text.startswith("    total")
    assert abs(len(blocks[0].text) - len(blocks[1].text)) < 2 * len(statement)


def test_tiny_definitions_and_overloads_are_joined():
    tiny = "".join(f"LIMIT_{n} = {n}\n" for n in range(20))
    stubs = "@overload\ndef parse(text: str) -> str: ...\n" * 3
    body = "def parse(text):\n" + "    text = normalise(text)\n" * 12
    blocks = read("parse.py", f"import re\n{tiny}\n{stubs}{body}").blocks
    assert [block.headings for block in blocks] == [(), ("parse",)]
    assert blocks[1].text.count("def parse") == 4


def test_javascript_tests_are_blocks_but_not_symbols():
    case = (
        "  it('%s', () => {\n    const make = () => 1;\n" + "    check(make());\n" * 9 + "  });\n"
    )
    text = "describe('Queue', () => {\n" + case % "pushes" + case % "drains" + "});\n"
    source = read("queue.test.js", text, 300)
    assert [b.headings for b in source.blocks] == [("Queue", "pushes"), ("Queue", "drains")]
    assert source.code.symbols == ()


def test_a_syntax_error_keeps_the_other_definitions():
    text = "def before():\n    return 1\n\ndef broken(a, (:\n    ]]\n\ndef after():\n    return 2\n"
    source = read("broken.py", text)
    assert {"before", "after"} <= {symbol.name for symbol in source.code.symbols}
    assert_tiles(source, text, 1200)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.rb", "class Queue\n  # Adds.\n  def push(job)\n    1\n  end\nend\n", "Queue.push 2 5"),
        ("a.kt", "data class Queue(val n: Int) {\n  fun push() {\n  }\n}\n", "Queue.push 2 3"),
        ("a.cs", "class Queue\n{\n  public void Push(Job j)\n  {\n  }\n}\n", "Queue.Push 3 5"),
        ("a.sh", "set -e\nbuild() {\n  make\n}\n", "build 2 4"),
        ("a.sql", "CREATE TABLE jobs (\n  id int\n);\n", "jobs 1 3"),
    ],
)
def test_languages_without_a_grammar(name, text, expected):
    last = read(name, text).code.symbols[-1]
    assert f"{last.qualified} {last.lines[0]} {last.lines[1]}" == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("app.min.js", "var a=1;"),
        ("bundle.js", "function a(b){return b+1};" * 200),
        ("pnpm-lock.yaml", "lockfileVersion: 9\n"),
        ("api_pb2.py", "x = 1\n"),
        ("kind.go", "// Code generated by stringer. DO NOT EDIT.\n\npackage kind\n"),
        ("schema.ts", "/**\n * @generated\n */\nexport type A = 1;\n"),
    ],
)
def test_minified_and_generated_files_are_refused(name, text):
    with pytest.raises(UnreadableError, match=name):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gen.go", "package main\n\nfunc main() {\n// Code generated by gen. DO NOT EDIT.\n}\n"),
        ("ids.py", "# Helpers for generated ids.\nx = 1\n"),
        ("file_lock.py", "x = 1\n"),
        ("prompt.py", f'PROMPT = "{"请回答这个问题。" * 300}"\n'),
    ],
)
def test_files_that_only_resemble_those_are_read(name, text):
    assert read(name, text).blocks


def test_windows_line_ends_a_bom_and_chinese_names():
    source = read("名.py", '\ufeff# 注释\r\ndef 入队(任务):\r\n    """加入任务。"""\r\n')
    (symbol,) = source.code.symbols
    assert (symbol.name, symbol.doc, symbol.lines) == ("入队", "加入任务。", (1, 3))


@pytest.mark.parametrize(
    "text",
    [
        "x = " + "[\n" * 3000 + "]\n" * 3000,
        "function f() {\n" * 1500 + "}\n" * 1500,
        "a\n" + ".b()\n" * 3000,
    ],
    ids=["arrays", "functions", "chain"],
)
def test_deep_nesting(text):
    assert_tiles(read("deep.js", text), text, 1200)


def test_empty_file_and_bad_limit():
    assert read("empty.py", "\n\n").blocks == ()
    with pytest.raises(InputError, match="max_chars"):
        read("queue.py", max_chars=0)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(sorted(SAMPLES)),
    st.sampled_from([*sorted(SAMPLES), "a.rb", "a.yaml"]),
    st.booleans(),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 30), st.text("{}()\n\"'/*#é中 \0"))),
    st.integers(1, 600),
)
def test_blocks_tile_any_damaged_file(name, other, misnamed, edits, max_chars):
    text = SAMPLES[name]
    for start, length, inserted in edits:
        text = text[:start] + inserted + text[start + length :]
    source = read(other if misnamed else name, text, max_chars)
    assert_tiles(source, text, max_chars)
    length = text.count("\n") + 1
    assert all(s.name and 1 <= s.lines[0] <= s.lines[1] <= length for s in source.code.symbols)


def test_is_code():
    assert all(map(is_code, ["a/b.PY", "Makefile", "x.kt", "CMakeLists.txt", "ci.yml", "a.toml"]))
    assert not any(
        map(is_code, ["a.md", "a.txt", "a.html", "a.json", "a.csv", "a.ipynb", "go", ""])
    )


@pytest.mark.parametrize("name", SAMPLES)
def test_guessing_agrees_with_the_file_name(name):
    guessed, known = guess_code(SAMPLES[name]), read(name).code
    assert (guessed.language, guessed.symbols) == (known.language, known.symbols)


def test_guessing_a_language_without_a_grammar():
    code = guess_code("require 'json'\n\nclass Queue\n  def push(job)\n    save(job)\n  end\nend\n")
    assert (code.language, code.symbols[-1].qualified) == ("ruby", "Queue.push")


PROSE = [
    "",
    "Ada: did you import the photos?\nBo: yes (all of them);\nAda: class starts at nine",
    "We define a function of two variables.\nIt is used below (see Table 2).",
    "我们决定使用队列。\n原因如下：\n一、简单；\n二、可靠。",
    "Run this:\n```python\nimport os\nos.getcwd()\nx = 1\n```",
    '{\n  "name": "queue",\n  "tries": 3\n}',
]


def test_prose_is_not_code_and_loads_no_grammar():
    program = (
        "import sys; from sennit.code.parsing import guess_code\n"
        f"print([guess_code(text) for text in {PROSE!a}], 'tree_sitter' in sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert printed.stdout.decode().strip() == f"{[None] * len(PROSE)} False"
