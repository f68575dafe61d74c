import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.code.questions import INTENTS, analyze_code_query, topic_words


@pytest.mark.parametrize(
    ("query", "symbols"),
    [
        ("who calls `send` or IndexEngine?", "send IndexEngine"),
        ("createStore, merge_setting and HTTPAdapter", "createStore merge_setting HTTPAdapter"),
        ("std::fs::read and Session.send.", "std.fs.read Session.send"),
        ("what does flush() do", "flush"),
        ("redirect", "redirect"),
        ("the Session class and function parse", "Session parse"),
        ("`Queue::push(job)`", "Queue.push"),
        ("谁调用了merge_setting函数和Session类", "merge_setting Session"),
        ("`入队` 在哪里", "入队"),
        ("which function handles HTTP redirects, e.g. to URLs, in the base class?", ""),
        ("see sessions.py, https://example.com/a_b or ada@example.com", ""),
        ("the class parses enum values and a method sends them", ""),
        ("", ""),
    ],
)
def test_symbols(query, symbols):
    assert analyze_code_query(query).symbols == tuple(symbols.split())


@pytest.mark.parametrize(
    ("query", "intents"),
    [
        ("where is Session defined?", "find_definition"),
        ("Session 在哪里定义", "find_definition"),
        ("who calls `IndexEngine`?", "find_usage"),
        ("where is Session.send used", "find_usage"),
        ("哪些地方调用了 send", "find_usage"),
        ("where are redirects handled?", "find_implementation"),
        ("重试是怎么实现的", "find_implementation"),
        ("how does a request reach the adapter", "understand_flow"),
        ("登录的调用链", "understand_flow"),
        ("why does login fail?", "debug_error"),
        ("KeyError: 'user'", "debug_error"),
        ("启动时报错", "debug_error"),
        ("rename merge_setting", "refactor"),
        ("重构 Session", "refactor"),
        ("the definition and callers of send", "find_definition find_usage"),
        ("error handling middleware", ""),
        ("`flow` and os.rename and fix_path", ""),
    ],
)
def test_intents(query, intents):
    assert analyze_code_query(query).intents == tuple(intents.split())


def test_tests_and_examples_are_wanted_only_when_asked_for():
    def wants(query):
        analysis = analyze_code_query(query)
        return analysis.wants_tests, analysis.wants_examples

    assert wants("tests for send") == wants("send 的单元测试") == (True, False)
    assert wants("an example of streaming") == wants("流式示例") == (False, True)
    assert wants("the latest hooks, for example on send") == (False, False)


TRACEBACKS = {
    "python": (
        'Traceback (most recent call last):\n  File "app.py", line 3, in <module>\n    run_all()\n'
        '  File "C:\\My Code\\queue.py", line 9, in push\n    self.store.save()\nKeyError: 1',
        [("C:/My Code/queue.py", 9, "push"), ("app.py", 3, "")],
    ),
    "node": (
        "TypeError: x\n    at async Queue.push [as add] (file:///app/queue.js:9:5)\n"
        "    at /app/main.ts:3:1",
        [("/app/queue.js", 9, "Queue.push"), ("/app/main.ts", 3, "")],
    ),
    "firefox": ("push@http://localhost:3000/src/queue.js:9:5", [("src/queue.js", 9, "push")]),
    "java": (
        "java.lang.IllegalStateException\n\tat app//com.acme.Queue$Slot.push(Queue.java:9)",
        [("Queue.java", 9, "com.acme.Queue.Slot.push")],
    ),
    "go": (
        "panic: full\n\ngoroutine 1 [running]:\nexample.com/jobs.(*Queue).Push(0xc0, {0x1})\n"
        "\t/app/queue.go:9 +0x1d\nmain.main()\n\t/app/main.go:3 +0x2",
        [("/app/queue.go", 9, "Queue.Push"), ("/app/main.go", 3, "main")],
    ),
    "rust": (
        "thread 'main' panicked at src/store.rs:4:5:\n   2: jobs::Queue::push\n"
        "             at ./src/queue.rs:9:5",
        [("src/store.rs", 4, ""), ("src/queue.rs", 9, "jobs.Queue.push")],
    ),
    "gdb": (
        "#0  0x0040 in Queue::push (this=0x0) at src/queue.cpp:9\n#1  main () at main.c:3",
        [("src/queue.cpp", 9, "Queue.push"), ("main.c", 3, "main")],
    ),
    "lldb": (
        "frame #0: 0x01 App`Queue.push() at Queue.swift:9:5",
        [("Queue.swift", 9, "Queue.push")],
    ),
    "gcc": ("src/queue.c:9:5: error: unknown type", [("src/queue.c", 9, "")]),
    "rustc": ("error[E0308]: mismatched types\n --> src/queue.rs:9:5", [("src/queue.rs", 9, "")]),
    "tsc": ("src/queue.ts(9,5): error TS2322: no", [("src/queue.ts", 9, "")]),
}


@pytest.mark.parametrize("name", TRACEBACKS)
def test_frames_come_innermost_first(name):
    query, frames = TRACEBACKS[name]
    analysis = analyze_code_query(query)
    assert [(frame.path, frame.line, frame.function) for frame in analysis.frames] == frames
    assert analysis.intents == ("debug_error",)


def test_a_traceback_gives_its_error_as_the_symbol():
    assert analyze_code_query(TRACEBACKS["python"][0]).symbols == ("KeyError",)


PIECES = [
    "`",
    "a.py",
    ":",
    "9",
    "\n",
    " ",
    "at ",
    "(",
    ")",
    "::",
    ".",
    "类",
    'File "',
    "_",
    "aB",
    "@",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4)).map("".join))
def test_any_text_can_be_analysed(query):
    analysis = analyze_code_query(query)
    assert set(analysis.intents) <= set(INTENTS)
    assert all(step and step in query for name in analysis.symbols for step in name.split("."))
    assert all(frame.path for frame in analysis.frames)


@pytest.mark.parametrize(
    ("query", "topic"),
    [
        ("who calls invoke", ["invoke"]),
        ("where is the definition of call", ["call"]),
        ("invoke", ["invoke"]),
        ("who calls the send function", ["send"]),
        ("show the tests", []),
    ],
)
def test_a_word_that_asks_is_the_topic_if_the_question_stands_without_it(query, topic):
    assert topic_words(query) == topic


@pytest.mark.parametrize(
    ("query", "intent", "topic"),
    [
        ("checkout 是怎么调用到 round_cents 的", "understand_flow", "checkout round_cents"),
        ("who includes Taxable", "find_implementation", "Taxable"),
        ("path from checkout to round_cents", "understand_flow", "checkout round_cents"),
        ("how is round_cents reached from checkout", "understand_flow", "checkout round_cents"),
        ("does checkout eventually call round_cents", "understand_flow", "checkout round_cents"),
        ("which classes mix in Taxable", "find_implementation", "Taxable"),
        ("what derives from Basket", "find_implementation", "Basket"),
        ("从 checkout 到 round_cents 的路径", "understand_flow", "checkout round_cents"),
        ("哪些类混入了 Taxable", "find_implementation", "Taxable"),
        ("who calls path", "find_usage", "path"),
        ("where is the cache path defined", "find_definition", "cache path"),
    ],
)
def test_the_words_of_a_phrase_that_asks_are_not_its_topic(query, intent, topic):
    assert analyze_code_query(query).intents == (intent,)
    assert set(topic_words(query)) == set(topic.split())


@pytest.mark.parametrize(
    "query",
    [
        "what is the path from the station to the hotel",
        "the career path from engineer to manager",
        "what includes breakfast",
        "which plan includes support",
        "what does the price include",
        "who included Ada in the thread",
        "how do I mix in the flour",
        "从北京到上海的路径",
        "怎么走到 B 出口",
        "水里混入了什么",
    ],
)
def test_an_ordinary_question_has_no_intent(query):
    assert analyze_code_query(query).intents == ()
