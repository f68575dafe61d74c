"""What a turn tells, as against what it asks."""

import re
from collections.abc import Iterator

from sennit.text.languages import cue, stop_words
from sennit.text.sentences import sentence_spans

MAX_CHARS = 400  # A longer one is pasted text, and its opening has to stand for it.

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_CLAUSE = re.compile(r"(?:[^,，;；—]|(?<=\d),(?=\d))+")
_WORD = re.compile(r"\w+")
_QUESTION_END = re.compile(r"[?？][\W_]*$")
_FIRST_PERSON = cue(lambda language: language.first_person)
_ASKS = cue(lambda language: language.asks)
_STANDING = cue(lambda language: language.standing)
_CONSTRAINT = cue(lambda language: language.constraint)
_CHANGE = cue(lambda language: language.change)
_INSTRUCTION = cue(lambda language: language.instruction)
_PLEASANTRIES = cue(lambda language: language.pleasantries)
_CLITICS = cue(lambda language: language.clitics)


def statement_spans(text: str) -> Iterator[tuple[int, int]]:
    """Each sentence that tells something, and what a question tells before it begins to ask."""
    prose = _FENCED.sub(lambda code: "\n" * len(code[0]), text)
    for start, end in sentence_spans(prose):
        sentence = prose[start:end]
        told = (sentence if is_instruction(sentence) else _before_asking(sentence)).rstrip()
        if _has_content(told):
            yield start + len(told) - len(told.lstrip()), start + min(len(told), MAX_CHARS)


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON().search(text))


def is_standing(statement: str) -> bool:
    """Whether it holds until further notice, and so bears on requests that are yet to come."""
    return any(test(statement) for test in (_STANDING().search, is_constraint, is_instruction))


def is_constraint(statement: str) -> bool:
    return bool(_CONSTRAINT().search(statement))


def tells_of_change(statement: str) -> bool:
    return bool(_CHANGE().search(statement))


def is_instruction(statement: str) -> bool:
    """Whether it bears on every answer."""
    return bool(_INSTRUCTION().search(statement)) and not _QUESTION_END.search(statement)


def _before_asking(sentence: str) -> str:
    clauses = list(_CLAUSE.finditer(sentence))
    asking = [clause for clause in clauses if _ASKS().search(clause[0])]
    asking += clauses[-1:] if _QUESTION_END.search(sentence) else []
    return sentence[: max(0, asking[0].start() - 1)] if asking else sentence


def _has_content(text: str) -> bool:
    words = _WORD.findall(_PLEASANTRIES().sub(" ", _CLITICS().sub("", text)))
    return any(word.lower() not in stop_words() for word in words)
