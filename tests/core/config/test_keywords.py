from typing import Literal, get_args, get_origin

from sennit.core.config.keywords import AskKeywords, SearchKeywords
from sennit.core.config.options import SearchOptions


def choices(annotation):
    if get_origin(annotation) is Literal:
        return set(get_args(annotation))
    return set().union(*map(choices, get_args(annotation)))


def test_the_keywords_are_the_options_with_the_same_choices():
    typed = {name: choices(kind) for name, kind in SearchKeywords.__annotations__.items()}
    fields = SearchOptions.model_fields
    assert typed == {name: choices(field.annotation) for name, field in fields.items()}
    assert typed["profile"] == {"fast", "balanced", "precise"}
    assert AskKeywords.__optional_keys__ == {*fields, "history", "thread", "remember", "record"}
