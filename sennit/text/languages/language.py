"""What Sennit knows of a human language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from sennit.text.languages.time_grammar import Grammar

TYPE_NAME = r"(?-i:X\b|[A-Z]+[a-z])"
"""Tells "what includes Taxable" from "what includes breakfast". In what `code_intents` see, `X`
stands for a dotted or backticked name."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Language:
    """A field named `*_words` is a list with spaces between. Other strings are regular expressions,
    except what Sennit says. A field that is left out matches nothing."""

    # Words
    name: str = ""
    """Stored with the chunks in its letters."""
    letters: str = ""
    """The inside of a character class. Text in no language's letters is in the first language."""
    variants: Callable[[], Mapping[int, int]] = dict
    """Other ways to write its letters, one for one, as `str.translate` takes them. Tables use the
    standard forms alone, and match the others too."""
    stem: Callable[[str], str] | None = None
    """Stems are stored in the index."""
    segment: Callable[[str], list[str]] | None = None
    stop_words: str = ""
    particles: str = ""
    """Words from `segment` that say nothing of a topic."""
    clitics: str = ""
    interrogatives: str = ""
    """Those that are no stop words. Paired with a neighbour, they match only other questions."""
    abbreviation_words: str = ""
    """A full stop after one ends no sentence."""
    everyday_texts: tuple[str, ...] = ()
    """On unrelated subjects: the mean of their vectors is the language's centre."""
    topic_words: str = ""
    """Unrelated subjects of study: the mean of their vectors is what any topic has in common."""
    sample_words: str = ""
    """A query with which a server warms up."""

    # Names
    proper_nouns: Callable[[str], Iterable[tuple[int, int]]] | None = None
    """The spans of names that no capital letter marks."""
    sure_name: str = ""
    """The whole of such a span, where it can be nothing but a name."""
    after_name: str = ""
    """What shows, just after such a span, that it is one."""
    name_particles: str = ""
    name_article_words: str = ""
    """The stop words that a name can begin with."""
    opener_words: str = ""
    """They often open a sentence just before a name, and then look like part of it."""
    modifier_keys: str = ""
    """As a keyboard shortcut writes them. Alone they name nothing either."""
    definition: str = ""
    """An opening that defines its subject, which is the one group."""
    pronoun_subject: str = ""
    possessive: str = ""
    speaker_pronouns: tuple[tuple[str, str], ...] = ()
    """The first and second person, each plain and possessive."""

    # Times
    time_phrases: Grammar | None = None
    date_in_digits: Callable[[str], str] = str
    """Rewrites a date so that dateutil can read it."""
    month_words: str = ""
    weekday_words: str = ""
    date_in_file_name: str = ""

    # Questions
    asks_when: str = ""
    answer_kinds: Mapping[str, str] = field(default_factory=dict)
    """By what is asked for (who, when, where, why, amount, what): questions that want it."""
    recall_filler: str = ""
    """What only asks to recall a period, as in "what did I write yesterday"."""
    next_question: str = ""
    """What joins the parts of a compound question."""
    negation: str = ""
    numerals: str = ""
    opposite_words: str = ""
    asks_weak_spots: str = ""
    names_weakness: str = ""
    """Within such a question. "I forget the password" has none, and wants the password."""
    asks_reviews: str = ""
    asks_due: str = ""
    """Which cards are due. This, `asks_weak_spots` and `asks_review_log` see the query without its
    time phrase, and what they do not match of it is the topic."""
    asks_review_log: str = ""
    """What was reviewed, as opposed to what should be."""
    study_filler: str = ""
    """What does not narrow down a question about weak spots."""

    # What people say of themselves
    first_person: str = ""
    asks: str = ""
    """A clause that asks or requests something, with or without a question mark."""
    standing: str = ""
    """A taste or a habit: it holds until further notice."""
    constraint: str = ""
    """What the speaker cannot or will not have. Overlooking one does harm."""
    change: str = ""
    """What hints that a statement replaces an earlier one."""
    instruction: str = ""
    """How the speaker wants to be answered or called, whatever the topic."""
    pleasantries: str = ""
    """What thanks, greets or agrees, and tells nothing."""
    asks_what_assistant_said: str = ""
    seeks_advice: str = ""
    """A request on which tastes and constraints bear."""

    # Follow-ups
    refers_back: str = ""
    """A pronoun, or what asks the last question again, as "what about" does."""
    ordinals: Mapping[str, str] = field(default_factory=dict)
    """By place in a list (1, 2, ... and -1 for the last): how that item is called."""
    item_words: str = ""
    """What stands for any item, as in "the second one"."""
    list_joiners: str = ""
    chat_filler: str = ""
    """What asks for more without naming a topic."""

    # Questions about code. Every gap in a pattern is bounded, which keeps matching linear.
    code_intents: Mapping[str, str] = field(default_factory=dict)
    asks_route: str = ""
    """Within a question about a flow: it names both ends."""
    asks_recent: str = ""
    recent_filler: str = ""
    """The words of such a question that do not say where."""
    asks_history: str = ""
    asks_guidance: str = ""
    """It wants to be told what to do, or why, which is what documents are for."""
    asks_tests: str = ""
    asks_examples: str = ""
    asks_source: str = ""
    """It wants a thing's own code rather than its subtypes."""
    asks_legacy: str = ""
    asks_exports: str = ""
    before_version: str = ""
    kind_before_symbol: str = ""
    kind_after_symbol: str = ""
    prose_after_kind: str = ""
    """In "the class parses enum values", neither word after a kind is a symbol."""
    never_a_symbol: str = ""
    """What stands next to "class" or "function" without naming one."""
    code_filler: str = ""
    """What asks about code without saying which."""
    code_filler_in_phrase: str = ""
    """What does so only as part of an intent's phrase: "path from A to B", but not "cache path"."""

    # Notes and folders
    date_property_words: str = ""
    fallback_date_property_words: str = ""
    people_property_words: str = ""
    tag_property_words: str = ""
    template_words: str = ""
    sync_folders: Mapping[str, str] = field(default_factory=dict)
    """By service, what it calls its folder in this language."""
    placeholder_caption: str = ""
    column_words: str = ""
    """Those that name a table's columns, and seldom stand in them."""
    missing_value: str = ""
    ordinal_suffix: str = ""
    """Raised after a number, it is no power."""
    chapter_number: str = ""
    """At the start of a title. Its one group is the number."""

    # What Sennit says
    nothing_found: str = ""
    quotes_without_llm: str = ""
    quotes_after_llm_failed: str = ""
