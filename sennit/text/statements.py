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
    """Each sentence that tells something, and the clauses of a request that do."""
    prose = _FENCED.sub(lambda code: "\n" * len(code[0]), text)
    for start, end in sentence_spans(prose):
        sentence = prose[start:end]
        for first, last in [(0, len(sentence))] if is_instruction(sentence) else _told(sentence):
            told = sentence[first:last].rstrip()
            if _has_content(told):
                opening = start + first
                yield opening + len(told) - len(told.lstrip()), opening + min(len(told), MAX_CHARS)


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


def _told(sentence: str) -> list[tuple[int, int]]:
    clauses = list(_CLAUSE.finditer(sentence))
    asking = [clause for clause in clauses if _ASKS().search(clause[0])]
    if not asking and _QUESTION_END.search(sentence):
        asking = clauses[-1:]
    if not asking:
        return [(0, len(sentence))]
    after = (c for c in clauses if c.start() > asking[0].start() and c not in asking)
    return [(0, max(0, asking[0].start() - 1)), *(c.span() for c in after if is_standing(c[0]))]


def _has_content(text: str) -> bool:
    words = _WORD.findall(_PLEASANTRIES().sub(" ", _CLITICS().sub("", text)))
    return any(word.lower() not in stop_words() for word in words)
