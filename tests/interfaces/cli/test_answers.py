import json


def test_it_prints_the_answer_and_its_sources(examples, run):
    examples.add({"id": "memo", "text": "The samovar \x1b[31m is descaled on Fridays."})
    printed = run("ask", "when is the samovar descaled", "-k", 1, home=examples.home).stdout
    assert printed.endswith("\\u001b[31m is descaled on Fridays. [1]\n\n[1] memo\n")


def test_a_thread_continues_from_one_command_to_the_next(examples, run):
    flags = ("--thread", "t", "--profile", "fast", "--json")
    run("ask", "Why did we pick Fastlane?", *flags, home=examples.home)
    answer = json.loads(run("ask", "Who decided that?", *flags, home=examples.home).stdout)
    assert "fastlane" in answer["result"]["hits"][0]["source"].lower()


def test_an_empty_question_is_wrong_usage(tmp_path, run):
    assert run("ask", " ", home=tmp_path).exit_code == 2
