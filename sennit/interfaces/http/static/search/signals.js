// The trace's names in plain words. One that is missing here is shown as it is spelt.

export const STORES = {
  documents: "Found by its text",
  graph: "Found through names and links",
  behavior: "Found by what you read, voted on or studied",
};

/** Each completes "It ranks here because it …". */
const SIGNALS = {
  keywords: "has your words",
  vectors: "is close in meaning",
  pictures: "shows what you describe",
  entities: "is about something you named",
  facts: "states a matching fact",
  behavior: "matches your own history",
  standing: "states a taste or a constraint",
  conversation: "fits the conversation",
  coverage: "covers much of the query",
  other_language: "matches in another language",
  assistant: "was said by the assistant",
  brevity: "is very short",
  family: "is in a source that matches",
  neighbors: "is next to other matches",
  reply: "answers a matching turn",
  small_talk: "is small talk",
  speaker: "was said by someone you named",
  period: "is from the time you asked about",
  dated: "names a time",
  links: "is linked from a good hit",
  completes: "adds what a good hit lacks",
  bridges: "leads on to another hit",
  cross_encoder: "holds up on a closer reading",
  pairs: "goes well with the best hit",
  exchanges: "fits when read in its exchange",
  repeats: "shares its source with a better hit",
  repeated: "was said more than once",
  mmr: "was moved for variety",
  retry: "matched a second, reworded search",
  helpful: "was marked helpful for this search",
  note: "is a note of yours on this",
  weak_spot: "is one of your weak spots",
  "use.attention": "is something you often use",
  "use.recency": "is something you used lately",
  "use.related": "helped with a similar search",
  "use.weakness": "is weak or due for review",
  "use.unhelpful": "was marked unhelpful",
  "code.symbol": "defines a name you gave",
  "code.scope": "is inside a definition you named",
  "code.names": "defines a name like your words",
  "code.file": "has a matching file name",
  "code.folder": "is in a folder you named",
  "code.focus": "is the best part of a matching file",
  "code.dependency": "is used by other hits",
  "code.popularity": "is widely used",
  "code.raises": "raises that error",
  "code.recent": "changed lately",
  "code.slight": "is only a short declaration",
  "code.aside": "is a test, example or old version",
  "code.asked": "is the test or example you want",
  "code.definition": "is the definition you asked for",
  "code.usage": "uses the name you gave",
  "code.implementation": "implements what you named",
  "code.flow": "is a step of that call chain",
  "code.frame": "is in your traceback",
  "code.lookup": "was looked up by name",
  "code.level": "was weighed against other hits",
};

/** For those of the above that may count either way, when they count against it. */
const AGAINST = {
  family: "is in a source that matches poorly",
  neighbors: "is next to poor matches",
  other_language: "matches poorly across languages",
  exchanges: "fits poorly in its exchange",
  period: "is not from the time you asked about",
};

const STEPS = {
  plan: "reading the query",
  documents: "searching the text",
  graph: "searching the graph",
  behavior: "checking your history",
  rrf: "merging",
  weighted: "merging",
  cascade: "searching store by store",
  expand: "following links",
  rerank: "reading closely",
  steer: "applying your history",
  grade: "judging the hits",
  pack: "writing the context",
};

/** Short enough to stand under a column of the chart. */
const STAGES = {
  rrf: "merged",
  weighted: "merged",
  cascade: "merged",
  expand: "linked",
  rerank: "reread",
  steer: "your use",
};

const spelt = (name) => name.replace(/[._]/g, " ");

export const reason = ([signal, part]) =>
  (part < 0 && AGAINST[signal]) || (SIGNALS[signal] ?? `scores on “${spelt(signal)}”`);
export const step = (node) => STEPS[node] ?? spelt(node);
export const stage = (node) => STAGES[node] ?? spelt(node);
