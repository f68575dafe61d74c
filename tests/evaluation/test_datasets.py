import json
from dataclasses import replace

import pytest

from sennit.core.errors import InputError, NotFoundError
from sennit.evaluation.datasets import Query, load_dataset

QUERY = '{"_id": "q", "text": "why?"}\n'


def write_set(folder, queries=QUERY, judgments="q\td\t1\n", encoding="utf-8"):
    (folder / "qrels").mkdir()
    (folder / "corpus.jsonl").touch()
    (folder / "queries.jsonl").write_bytes(queries.encode(encoding))
    (folder / "qrels/test.tsv").write_bytes(judgments.encode(encoding))
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("header", ["", "query-id\tcorpus-id\tscore\r\n"])
def test_reads_files_as_people_save_them(tmp_path, header, encoding):
    queries = (
        '{"_id": 1, "text": "为什么\u2028呢", "group": "ada"}\r\n\r\n'
        '{"id": "2", "text": "judged irrelevant"}\r\n{"id": "3", "text": "not judged"}'
    )
    judgments = header + "1\tmy notes/a.md\t2\r\n1 0 7 1.0\r\n1\t8\t0\r\n2\t7\t0\r\n"
    dataset = load_dataset(write_set(tmp_path, queries, judgments, encoding))
    assert dataset.corpus == tmp_path / "corpus.jsonl"
    assert dataset.queries == (Query("1", "为什么\u2028呢", {"my notes/a.md": 2, "7": 1}, "ada"),)


@pytest.mark.parametrize(
    "judgments",
    [
        '"query-id"\t"corpus-id"\t"score"\r\n"q"\t"a, b.md"\t"2"\r\n"q"\t"c"\t"0"\r\n',
        'query-id\tcorpus-id\tscore\tnote\nq\ta, b.md\t2\t"two\nlines"\nq\tc\t0\n\t\t\t\n',
        "Relevance\tquery\tDoc ID\tquery_id\n2\twhy?\ta, b.md\tq\n",
        ',qid,docid,rel\n0,q,"a, b.md",2.0\n',
        "Judged in May;;\n;;\nquery-id;corpus-id;score\nq;a, b.md;2,0\n",
        '"q"\t"a, b.md"\t"2"\n',
        "Frage\tDokument\tWert\t\nq\ta, b.md\t2\t\n",
    ],
)
def test_judgments_are_read_by_their_header(tmp_path, judgments):
    (query,) = load_dataset(write_set(tmp_path, judgments=judgments)).queries
    assert query.gold == {"a, b.md": 2}


def test_quotation_marks_within_an_id_stay(tmp_path):
    judgments = 'query-id\tcorpus-id\tscore\nq\t"Big" Ben\t1\nq\t"open\t1\nq\td\t1\n'
    (query,) = load_dataset(write_set(tmp_path, judgments=judgments)).queries
    assert list(query.gold) == ['"Big" Ben', '"open', "d"]


def test_the_corpus_may_be_a_folder(tmp_path):
    (write_set(tmp_path) / "corpus.jsonl").unlink()
    with pytest.raises(NotFoundError, match=r"has no corpus\.jsonl"):
        load_dataset(tmp_path)
    (tmp_path / "corpus").mkdir()
    assert load_dataset(tmp_path).corpus == tmp_path / "corpus"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="nowhere is not a folder"):
        load_dataset(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"queries": QUERY + "\n{oops"}, "queries.jsonl, line 3 is not a JSON object"),
        ({"queries": "[1]"}, "line 1 is not a JSON object"),
        ({"queries": '{"text": "a"}'}, "line 1: the query has no id"),
        ({"queries": '{"_id": "q", "text": " "}'}, "line 1: the query has no text"),
        ({"queries": QUERY * 2}, "line 2: the id 'q' is used twice"),
        ({"judgments": "q\td\t1\nq\td"}, "test.tsv, line 2: write a query id"),
        ({"judgments": "q\td\t1\nq\te\tyes"}, "line 2: the score 'yes'"),
        ({"judgments": "q\td\t0.5"}, "line 1: the score '0.5'"),
        ({"judgments": "score\tqid\tdocid\n1\tq\td\n\tq\te"}, "line 3: the score ''"),
        ({"judgments": "q\td\t1\t7"}, "line 1: .* under the header"),
        ({"judgments": "other\td\t1"}, "check that their ids agree"),
    ],
)
def test_bad_input_names_its_place(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write_set(tmp_path, **files))


def test_halves_depend_on_the_text_alone(tmp_path):
    queries = "\n".join(json.dumps({"_id": n, "text": f"query {n % 100}"}) for n in range(200))
    dataset = load_dataset(write_set(tmp_path, queries, "".join(f"{n} d 1\n" for n in range(200))))
    tune, held_out = ({q.text for q in dataset.split(n).queries} for n in ("tune", "held-out"))
    assert not tune & held_out
    assert len(tune | held_out) == 100
    assert 35 < len(tune) < 65
    reordered = replace(dataset, queries=dataset.queries[::-1])
    assert {query.text for query in reordered.split("tune").queries} == tune
    assert dataset.split("all") == dataset
    with pytest.raises(InputError, match="unknown split"):
        dataset.split("test")
