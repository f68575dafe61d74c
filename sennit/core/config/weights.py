"""What each kind of evidence counts for. `sennit tune` fits those that name a signal."""

from pydantic import Field, NonNegativeFloat

from sennit.core.fields import Frozen


class CodeWeights(Frozen):
    symbol: NonNegativeFloat = 0.5
    """It defines a name in the query. Scaled by how much of the query that name is."""
    scope: NonNegativeFloat = 0.1
    """It lies within a definition that the query names."""
    names: NonNegativeFloat = 0.2
    """The query's words spell a name that it defines."""
    file: NonNegativeFloat = 0.7
    """The query's words spell its file's name."""
    folder: NonNegativeFloat = 0.15
    """The query names a folder above it."""
    focus: NonNegativeFloat = 0.6
    """It is the best chunk of a file in which many match."""
    dependency: NonNegativeFloat = 0.1
    """The other good hits use what it defines."""
    popularity: NonNegativeFloat = 0.05
    """Much of the repository uses what it defines."""
    raises: NonNegativeFloat = 0.4
    """It raises the error that is being debugged."""
    recent: NonNegativeFloat = 3.0
    """The query asks what changed lately in a place, and its file is among the newest there."""
    newer: NonNegativeFloat = 0.02
    """Its file changed after those of the other hits. Enough to break a tie."""
    docs: NonNegativeFloat = 0.4
    """The share taken off a repository's documents beside its code, unless they are asked for."""
    slight: NonNegativeFloat = 0.15
    """Taken off for a declaration, or for a chunk too short to explain anything."""
    aside: NonNegativeFloat = 0.6
    """The share taken off tests, examples, re-exports and old versions, unless asked for."""
    asked: NonNegativeFloat = 1.0
    """It is a test or an example, and the query asks for those."""
    definition: NonNegativeFloat = 3.0
    """It is the definition that the query looks up."""
    usage: NonNegativeFloat = 3.0
    """It uses the name whose usages, or refactoring, the query is about."""
    implementation: NonNegativeFloat = 3.0
    """It implements, extends or overrides what the query names."""
    flow: NonNegativeFloat = 3.0
    """It is a step of the call chain that the query is about."""
    frame: NonNegativeFloat = 4.0
    """A pasted traceback points at it."""
    unasked: NonNegativeFloat = 0.6
    """The share taken off other code when the query asks for usages, steps or frames."""
    other_case: NonNegativeFloat = 0.6
    """The share that a definition keeps if the query spells its name in another case."""
    other_owner: NonNegativeFloat = 0.7
    """Likewise for a member whose owner the query does not give, or gives differently."""
    private_twin: NonNegativeFloat = 0.75
    """Likewise for `_parse` or `$parse` when the query says `parse`."""
    needed: NonNegativeFloat = 0.5
    """The share of a hit's score that a definition which it needs is given."""
    unresolved: NonNegativeFloat = 0.6
    """The share of a usage that a call gets if it only spells the name; also a declaration's."""
    in_passing: NonNegativeFloat = 0.35
    """Likewise for an import, or a name in a comment."""
    secondary: NonNegativeFloat = 0.75
    """Likewise for a use that is no call, or a caller's caller."""


class BehaviorWeights(Frozen):
    attention: float = Field(0.05, ge=0, le=0.5)
    """The most that much use adds to a relevant hit, as a share of its score."""
    recency: float = Field(0.01, ge=0, le=0.5)
    """The most that recent use adds, likewise."""
    related: NonNegativeFloat = 0.27
    """The most that having helped for a related question adds, as a share of the best score."""
    weakness: NonNegativeFloat = 1.0
    """What being weak or due adds, likewise, when a search is after weak spots."""
    unhelpful: NonNegativeFloat = 1.0
    """The share of the best score that a hit loses if it did not help for this question."""
    named_spot: NonNegativeFloat = 0.3
    """The most that a weak spot scores when an ordinary query happens to name it."""


class QuoteWeights(Frozen):
    """For the sentences that `ask` quotes. Holding the whole query is worth 1."""

    rank: NonNegativeFloat = 0.15
    """Taken off for each place down the hits."""
    own_words: NonNegativeFloat = 0.25
    """A sentence is read together with its titles. This is the bonus for what it says itself."""
    cross_encoder: NonNegativeFloat = 0.25
    """For each unit of the cross-encoder's log-odds."""


class FollowUpWeights(Frozen):
    """Within `conversation`, where likeness to the last message is worth 1."""

    older: NonNegativeFloat = 0.3
    """Each of the three messages before that."""
    terms: NonNegativeFloat = 0.5
    """The conversation's rare terms."""
    refers_back: NonNegativeFloat = 2.5
    """A pronoun or an ellipsis in the query, beside a subject that answers it best."""


class RecallWeights(Frozen):
    """Likenesses, for the statements that `recall` brings along."""

    bears_from: NonNegativeFloat = 0.08
    """From here up, a user's standing statement may bear on the query."""
    instruction: NonNegativeFloat = 0.3
    """Added for one that says how to answer."""
    constraint: NonNegativeFloat = 0.15
    """Added for an allergy, a diet or the like, which must not be overlooked."""
    change: NonNegativeFloat = 0.25
    """Added for a later statement that speaks of a change."""
    same_matter: NonNegativeFloat = 0.45
    """From here up, a later statement may replace an earlier one."""


class Weights(Frozen):
    """A good match's fused score is about 1, and each later weight is what a full signal adds."""

    keywords: NonNegativeFloat = 0.7
    """BM25F, as a share of the whole query."""
    vectors: NonNegativeFloat = 0.62
    """Likeness to the query, by the embedder."""
    statements: float = Field(0.9, ge=0, le=1)
    """How far a turn's likeness rises toward that of its best statement."""
    standing: NonNegativeFloat = 0.4
    """The query seeks advice, and it states a taste or a constraint that bears on that."""
    conversation: NonNegativeFloat = 1.5
    """The query is a follow-up, and it is on the conversation's subject."""
    pictures: NonNegativeFloat = 1.0
    """A picture shows what is asked for. It has no text with which to earn the other weights."""
    entities: NonNegativeFloat = 0.42
    """It is on the page of an entity that the query names."""
    facts: NonNegativeFloat = 0.08
    """Graphiti's hybrid search."""
    behavior: NonNegativeFloat = 0.5
    """It helped for similar queries."""
    own_retrievers: NonNegativeFloat = 0.5
    """Each of the user's retrievers, unless `fusion_weights` names it."""
    coverage: NonNegativeFloat = 0.4
    """How much of the query, by rarity, it and its neighbours hold."""
    other_language: NonNegativeFloat = 2.5
    """Its likeness to a query in another language, in place of the words that cannot match."""
    assistant: NonNegativeFloat = 0.55
    """Taken off an assistant's turn; added, if the query asks what the assistant said."""
    brevity: NonNegativeFloat = 0.18
    """Taken off a short turn."""
    family: NonNegativeFloat = 0.5
    """How well its document or conversation matches."""
    neighbors: NonNegativeFloat = 0.2
    """How well the turns around it match."""
    reply: NonNegativeFloat = 0.2
    """It answers a turn that matches."""
    small_talk: NonNegativeFloat = 0.28
    """Taken off a turn that only asks, thanks or agrees."""
    speaker: NonNegativeFloat = 0.38
    """It was said by someone whom the query names."""
    period: NonNegativeFloat = 0.3
    """It is dated within a time phrase of the query, or speaks of that time."""
    dated: NonNegativeFloat = 0.18
    """The query asks when, and it names a time."""
    links: NonNegativeFloat = 1.6
    """A good hit names its page."""
    completes: NonNegativeFloat = 1.1
    """It shares an entity with a good hit, and holds the query's terms that the hit lacks."""
    bridges: NonNegativeFloat = 0.24
    """It is the hit that another completes."""
    cross_encoder: NonNegativeFloat = 2.5
    """The cross-encoder's verdict, blended with the first stage."""
    pairs: NonNegativeFloat = 1.5
    """In `precise`: its verdict on a candidate read together with the best hit."""
    exchanges: NonNegativeFloat = 1.5
    """In `precise`: its verdict on a turn read after the one before, and on its conversation."""
    repeats: NonNegativeFloat = 0.15
    """The share of its score that is taken off for each better hit from the same source."""
    next_hop: NonNegativeFloat = 0.85
    """The share of its pull that a passage passes on to the next hop."""
    cross_encoder_on_code: NonNegativeFloat = 0.08
    """The share of its weight that a preset's cross-encoder keeps when it is made to read code."""
    pair_terms: NonNegativeFloat = 0.6
    """Within `pairs`: the query's terms that only the partner holds."""
    exchange_conversation: NonNegativeFloat = 0.6
    """Within `exchanges`: the best verdict in the turn's conversation."""
    context_from: float = Field(0.35, ge=0, le=1)
    """The share of the best score that a hit needs to be shown in `context`."""
    code: CodeWeights = CodeWeights()
    use: BehaviorWeights = BehaviorWeights()
    follow_ups: FollowUpWeights = FollowUpWeights()
    recall: RecallWeights = RecallWeights()
    quotes: QuoteWeights = QuoteWeights()
