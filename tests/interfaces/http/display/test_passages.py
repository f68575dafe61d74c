import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sennit.core.types.reports import Document
from sennit.core.types.results import Answer, Hit
from sennit.interfaces.http.display.citations import of_answer
from sennit.interfaces.http.display.markdown import parse
from sennit.interfaces.http.display.passages import PART_CHARS, of_document, of_hit

LONG = "x" * 60


def written(nodes):
    """`tag:field(children)`, which is shorter to compare than a tree."""

    def one(node):
        if isinstance(node, str):
            return node
        fields = "".join(f":{v}" for name, v in node.items() if name not in {"tag", "children"})
        return f"{node['tag']}{fields}({written(node['children'])})"

    return "".join(map(one, nodes))


def document(text, source="a.md", kind="document"):
    return Document(source, "g", kind, "", None, None, None, text, (), {})


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("# A *b* `c`", "h1(A em(b) code(c))"),
        ("3. ~~a~~ ==**b**==", "ol:3(li(p(s(a) u(strong(b)))))"),
        ("a == b == c", "p(a == b == c)"),
        ("- [x] a\n- [ ] b", "ul(li(p(☑ a))li(p(☐ b)))"),
        ("> [!tip] Go\n> on", "blockquote(p(strong(Tip: )Gobr()on))"),
        ("|a|\n|-|\n|[[P\\|q]]|", "table(thead(tr(th(a)))tbody(tr(td(page:P(q)))))"),
        ("```\n*a* [[b]]\n```", "pre(*a* [[b]])"),
        (f"{LONG}\nb\nc", f"p({LONG}\nbbr()c)"),
        ("[[a/B#c]] [d](../E%20f.md) [[#g]]", "p(page:a/B(a/B › c) page:../E f(d) span(g))"),
        (
            "[a](HTTPS://a.test/b) [c](javascript:d) [e](//f)",
            "p(a:HTTPS://a.test/b(a) span(c) span(e))",
        ),
        ("![a](https://a.test/b.png) ![[c.png]]", "p(image(a) image(c.png))"),
        ("<b onclick=x>a</b> [1] [^2]", "p(<b onclick=x>a</b> [1] [^2])"),
    ],
)
def test_markdown(text, tree):
    assert written(parse(text)) == tree


@pytest.mark.parametrize(
    "text",
    ["*a " * 2000 + "deep" + " a*" * 2000, "> " * 100 + "deep", "> " * 2000 + "deep"],
    ids=len,
)
def test_deep_nesting_keeps_its_text(text):
    assert "deep" in json.dumps(parse(text))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*"[]()!*=`>-|\\\n #a", "[[", "]]", "==", "[1]", "\n\n"]), max_size=30)
)
def test_any_text_gives_a_tree(pieces):
    text = "".join(pieces)
    assert "tag" in json.dumps(parse(f"{text}\n\nend", citations=True))


def test_only_markdown_is_read_as_markdown():
    def shown(source, kind="passage"):
        return written(of_hit(Hit("1", kind, source, "a *tea* pot"), "tea")["text"])

    assert shown("a.md") == shown("thread#1") == shown("a.jsonl#3") == "p(a em(mark(tea)) pot)"
    assert shown("C#/a.pdf") == shown("fact:1", "fact") == "plain(a *mark(tea)* pot)"
    assert shown("a.md", "code") == "pre(a *mark(tea)* pot)"


def test_the_passage_is_found_in_its_part():
    def shown(text, passage, part=None, **about):
        return of_document(document(text, **about), "", passage, part)

    assert (
        written(shown("a\n\n- b\n- c\n\nd", "- c")["rendered"])
        == "p(a)ul(li(p(b))li(p:True(c)))p(d)"
    )
    assert (
        written(shown("a\nb\nc\nd", "b\n\nc", kind="code")["rendered"])
        == "pre(a\nspan:True(b\nc\n)d)"
    )
    assert "True" not in written(shown("a", "gone")["rendered"])
    text = "字" * (PART_CHARS + 9) + "\n\nthe end"
    first, last = shown(text, "the end", 0), shown(text, "the end")
    assert (first["parts"], last["part"], shown(text, "", 9)["part"]) == (2, 1, 1)
    assert written(first["rendered"]) == f"p({'字' * PART_CHARS})"
    assert written(last["rendered"]) == f"p({'字' * 9})p:True(the end)"


def test_a_shared_number_leads_to_the_hit_with_the_claim():
    texts = {"x": "Dogs chase cats.", "y": "Cats chase dogs.", "z": "def purr(): pass"}
    hits = [Hit(name, "passage", "a.md", text, citation=1) for name, text in texts.items()]
    text = "Cats chase dogs [1][1]. Dogs chase cats [1] \\[1\\] [7]\n\n```\npurr()\n```\n[1]"
    assert written(of_answer(Answer(text, hits, [], False, None))) == (
        "p(Cats chase dogs citation:1:y()citation:1:y(). Dogs chase cats citation:1:x() [1] "
        "span([7]))pre(purr())p(citation:1:z())"
    )
