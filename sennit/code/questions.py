"""What a question about code names, and what it asks for, in English or Chinese."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sennit.code.roles import code_role
from sennit.code.tracebacks import Frame, read_frames
from sennit.text.stopwords import STOP_WORDS

__all__ = ["INTENTS", "CodeQuery", "Frame", "analyze_code_query", "code_role", "topic_words"]

_MAX_SYMBOLS = 16
_MAX_SYMBOL = 200

# Every gap in a pattern is bounded, which keeps matching linear in the query.
_INTENT_CUES = {
    "find_definition": (
        r"\b(?:defin(?:itions?|ed)|declar(?:ations?|ed)|signatures?)\b|\b(?:go|jump) to def"
        r"|\bwhere (?:is|are|'s) (?:the )?(?:class|function|struct|type|interface|enum|constant)\b"
        r"|^where(?: is|'s) \S{1,80}$|定义|声明|签名"
    ),
    "find_usage": (
        r"\b(?:who|what|which \w{1,20}|(?:everything|places|code|functions) that) "
        r"(?:calls?|uses?|invokes?|imports?|references?|depends? on)\b"
        r"|\b(?:callers?|call ?sites?|usages|references (?:to|of)|(?:usage|uses) of|calls to)\b"
        r"|\bwhere\b.{0,80}\b(?:used|called|invoked|referenced|imported|instantiated)\b"
        r"|\bwhere do (?:we|i|you) (?:use|call)\b|\b(?:used|called) (?:by|from|anywhere)\b"
        r"|(?:谁|哪些?[里儿个]?|何处|什么地方).{0,12}(?:调用|使用|引用|用到|用了|依赖)"
        r"|调用[者方点处]|被.{0,12}(?:调用|使用|引用)|(?:调用|使用|引用).{0,40}的(?:地方|位置)"
    ),
    "find_implementation": (
        r"\bimplement(?:s|ed|ations?|ers|ors)?\b|\b(?:subclass(?:es)?|overrides|inherits? from)\b"
        r"|\b(?:who|what|which \w{1,20}) extends?\b|\bsource (?:code )?(?:of|for)\b"
        r"|\bwhere\b.{0,80}\b(?:handled|computed|performed|done)\b"
        r"|实现|子类|继承|重写了|源码|哪[里儿]?.{0,4}处理"
    ),
    "understand_flow": (
        r"\b(?:flows?|life ?cycle|call (?:chain|graph|path|stack|sequence)|code ?path"
        r"|execution (?:path|order)|step[ -]by[ -]step|end[ -]to[ -]end|walk (?:me )?through"
        r"|what happens (?:when|after|before|if)|trace (?:the|how|a|from))\b"
        r"|\bhow\b.{0,80}\b(?:works?|reach(?:es)?|gets? (?:from|to)|ends? up)\b"
        r"|流程|调用链|调用路径|执行(?:过程|顺序|路径)|生命周期|原理|(?:如何|怎[么样]).{0,6}(?:工作|运行|运作)"
        r"|发生了?什么"
    ),
    "debug_error": (
        r"\b(?:debug(?:ging)? (?:the|this|a|an|why)|bugs?|crash(?:es|ed|ing)?|segfaults?|panicked"
        r"|segmentation fault|most recent call last|(?:is|keeps) (?:failing|broken)|fix"
        r"|(?:not|n't) work(?:ing)?|fail(?:s|ed|ing)? with|(?:getting|got|get) an? \w{0,40}error)\b"
        r"|n't work|\bwhy\b.{0,80}(?:\b(?:fail|throw|rais|hang|break|panic)|error\b|exception\b)"
        r"|(?:error|exception|\bpanic)(?:\[\w{1,8}\])?: "
        r"|报错|出错|崩溃|调试|排查|修复|不工作|不生效|(?:为什么|为何).{0,40}(?:失败|异常|错误|抛)"
    ),
    "refactor": (
        r"\b(?:refactor(?:ing)?|restructure|rename (?!(?:a |the )?(?:file|folder|director))"
        r"|extract (?:an? |the )?(?:method|function|class)|(?:safe to|if (?:i|we)) (?:change|remove"
        r"|delete|move|modify)|impact of (?:chang|remov)ing"
        r"|change the signature|what (?:would )?breaks)"
        r"|重构|重命名|改名|(?:修改|删除|改动).{0,40}影响"
    ),
}
INTENTS = tuple(_INTENT_CUES)
_INTENTS = {intent: re.compile(cue, re.ASCII) for intent, cue in _INTENT_CUES.items()}

_TESTS = re.compile(
    r"\b(?:tests|tested|specs|(?:unit|integration|a|the|which|what) test|test (?:case|for|that|of)"
    r"|test_\w|pytest|unittest)|_test\b|测试|单测",
    re.ASCII,
)
_EXAMPLES = re.compile(
    r"(?<!for )\b(?:examples?|demos?|sample (?:code|usage|app))\b|\bhow (?:do i|to|can i) use\b"
    r"|示例|例子|样例|范例|用法",
    re.ASCII,
)

_NAME = r"[A-Za-z_$][\w$]*+"
_TOKEN = re.compile(rf"(?<![\w$]){_NAME}(?:(?:\.|::|->|#){_NAME})*+", re.ASCII)
_WHOLE = re.compile(r"[^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*|\$[\w$]*")
_BACKTICKED = re.compile(r"(?<!`)`([^`\n]{1,200})`(?!`)")
_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]++(?:://|@)\S+", re.ASCII)
_HUMPS = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|_|\$")
_FILE = re.compile(
    r".*\.(?:pyi?|[cm]?[jt]sx?|go|rs|java|[ch](?:pp)?|cc|swift|md|txt|toml|ya?ml|pdf|com|org|io)"
)
_KINDS = "class|function|func|fn|def|struct|method|interface|trait|enum|macro"
_KIND_BEFORE = re.compile(
    rf"(?:\b(?:{_KINDS})(?: named| called)? |(?:函数|类|方法|结构体|接口) ?)$", re.ASCII
)
_KIND_AFTER = re.compile(
    rf" (?:{_KINDS})\b| ?(?:这个)?(?:函数|类(?![型似别])|方法|结构体|接口)", re.ASCII
)
_PROSE_AFTER_KIND = re.compile(r"(?:class|enum|interface|trait) \w+|\w+ \w*[^s]s", re.ASCII)
_KIND_REACH = 24
# Words that stand next to "class" or "function" without naming one.
_PLAIN_WORDS = re.compile(
    rf"{_KINDS}|an?|the|this|that|these|those|which|what|whose|who|where|when|how|why|each|every|any"
    r"|some|one|no|my|our|your|its|their|of|for|to|in|on|at|by|with|from|as|and|or|not|if|is|are|was"
    r"|be|do|does|did|has|have|can|should|will|would|it|i|we|you|named|called|used|uses?|calls?|base"
    r"|abstract|static|private|public|helper|utility|async|generic|same|other|another|first|parent"
    r"|child|custom|definitions?|declarations?|signatures?|names?|body|implementations?|work|works"
    r"|\w{3,}(?:ed|ing)|handles|returns|takes|creates|implements|about|inside|within|like|responsible"
)
_ASKING_WORDS = re.compile(
    rf"(?:{_KINDS}|type|constant|definition|declaration|signature|usage|caller|site|reference|test"
    r"|implementation|example|flow|chain|place|override)s?|(?:sub)?class(?:es)?|code|source"
    r"|(?:call|import|implement|extend|inherit|refactor|depend|work|break|happen)(?:s|ed|ing)?"
    r"|(?:use|define|declare|invoke|rename|change|remove|reference|instantiate)[sd]?"
    r"|find|show|list|go|jump|explain|safe|anywhere"
)


@dataclass(frozen=True, slots=True)
class CodeQuery:
    symbols: tuple[str, ...] = ()
    """What is clearly written as an identifier, in order, qualified with dots."""
    intents: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    """Innermost first."""
    wants_tests: bool = False
    wants_examples: bool = False


def analyze_code_query(query: str) -> CodeQuery:
    frames, prose = read_frames(query)
    prose = _ADDRESS.sub(" ", prose)
    symbols = tuple(dict.fromkeys(_symbols(prose)))[:_MAX_SYMBOLS]
    # A name such as `flow.rename` or `Cache.fix` asks for nothing.
    words = _TOKEN.sub(lambda m: "x" if "." in m[0] else m[0], _BACKTICKED.sub("x", prose))
    words = " ".join(words.lower().split()).rstrip("?？ ")
    intents = tuple(
        intent
        for intent, cue in _INTENTS.items()
        if cue.search(words) or (frames and intent == "debug_error")
    )
    return CodeQuery(
        symbols, intents, frames, bool(_TESTS.search(words)), bool(_EXAMPLES.search(words))
    )


def topic_words(query: str) -> list[str]:
    """The Latin words and names that say what a query is about, without those that only ask."""
    words = [_dotted(word) for word in _TOKEN.findall(query)]
    return [
        word
        for word in dict.fromkeys(words)
        if word.lower() not in STOP_WORDS and not _ASKING_WORDS.fullmatch(word.lower())
    ]


def _symbols(text: str) -> Iterator[str]:
    quoted = {}
    for match in _BACKTICKED.finditer(text):
        name = _dotted(re.split(r"[(<!]", match[1].strip(" @").replace("->", "."))[0])
        if _WHOLE.fullmatch(name):
            quoted[match.start()] = name
    lone = text.strip().rstrip("?？!()")
    written = {
        match.start(): _dotted(match[0])
        for match in _TOKEN.finditer(text)
        if len(match[0]) <= _MAX_SYMBOL and (match[0] == lone or _is_identifier(match, text))
    }
    for _, name in sorted({**written, **quoted}.items()):
        if name.strip("_$") and not _FILE.fullmatch(name):
            yield name


def _is_identifier(match: re.Match[str], text: str) -> bool:
    word, start, end = match[0], match.start(), match.end()
    if text.startswith("/", end) or text[start - 1 : start] in ("/", "\\"):
        return bool(_HUMPS.search(word)) and "." not in word
    steps = _dotted(word).split(".")
    if len(steps) > 1:
        # Not "e.g." or "U.S."
        return any(len(step) > 1 for step in steps)
    if _HUMPS.search(word) or text.startswith(("()", "!("), end):
        return True
    if _PLAIN_WORDS.fullmatch(word.lower()):
        return False
    before = _KIND_BEFORE.search(text, max(start - _KIND_REACH, 0), start)
    # In "the class parses enum values", neither word after a kind is a name.
    if before:
        return not (word.islower() and _PROSE_AFTER_KIND.fullmatch(before[0] + word))
    return _KIND_AFTER.match(text, end) is not None


def _dotted(name: str) -> str:
    return re.sub(r"::|->|#", ".", name)
