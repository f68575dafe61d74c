"""How much of a text a model can read, judged by the scripts in its vocabulary."""

import unicodedata
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

# An English vocabulary holds a few hundred stray Han, kana or Cyrillic tokens, so unknown tokens
# alone are no guide. A script that the model was trained on has thousands.
MIN_TOKENS_OF_A_SCRIPT = 1000
VOCABULARY_SAMPLE = 4000
# How many letters' worth of content one character carries.
WEIGHTS = {"CJK": 3.0, "HANGUL": 2.0, "KANA": 1.5}


def known_scripts(tokenizer: "Tokenizer") -> frozenset[str]:
    size = tokenizer.get_vocab_size()
    step = max(1, size // VOCABULARY_SAMPLE)
    tokens: Counter[str] = Counter()
    for token in range(0, size, step):
        for script in {_script(char) for char in tokenizer.decode([token]) if char.isalpha()}:
            tokens[script] += step
    known = (script for script, count in tokens.items() if count >= MIN_TOKENS_OF_A_SCRIPT)
    return frozenset({"LATIN", *known})


def readable_share(text: str, scripts: frozenset[str]) -> float:
    total = readable = 0.0
    for char, count in Counter(unicodedata.normalize("NFKC", text)).items():
        if char.isalpha():
            script = _script(char)
            content = count * WEIGHTS.get(script, 1.0)
            total += content
            readable += content if script in scripts else 0.0
    return readable / total if total else 1.0


@lru_cache(maxsize=8192)
def _script(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script.startswith(("HIRAGANA", "KATAKANA")):
        return "KANA"
    return {"IDEOGRAPHIC": "CJK", "MODIFIER": "LATIN"}.get(script, script)
