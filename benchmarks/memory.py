"""What reaches the model of a real `create_agent` with `SennitMiddleware`.

python -m benchmarks.memory [--data DATA] [--most 60]

Scenes are played into a new home, and then asked about in new threads. With DATA, chat sets
are asked about too, and the gold turns in each prompt are counted.
"""

import argparse
import random
import tempfile
import tomllib
from collections import Counter
from itertools import count
from pathlib import Path
from statistics import fmean

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel

from benchmarks.quality import indexed, sample
from sennit import Sennit
from sennit.langchain import SennitMiddleware

SCENE_TOKENS, SET_TOKENS = 500, 1000
SETS = ("prefeval", "beam", "locomo")


class Scripted(GenericFakeChatModel):
    prompt: str = ""

    def _generate(self, messages, *args, **kwargs):
        self.prompt = messages[-1].text
        return super()._generate(messages, *args, **kwargs)


class Chat:
    def __init__(self, memory, max_tokens):
        self.model, self.threads = Scripted(messages=iter(())), count()
        self.middleware = SennitMiddleware(memory, max_tokens=max_tokens)
        self.agent = create_agent(self.model, middleware=[self.middleware])

    def say(self, text, reply="Noted.", **context):
        """In a new thread. Returns the memory that the model was shown, and its hits."""
        self.model.messages = iter([reply])
        thread = {"configurable": {"thread_id": str(next(self.threads))}}
        state = self.agent.invoke({"messages": text}, thread, context=context)
        return self.model.prompt.removesuffix(text), self.middleware.hits(state["messages"])


def play(chat, user, scenes, verbose):
    told = [
        (scene[0], "OK.") for kind in ("direct", "standing", "updates") for scene in scenes[kind]
    ]
    turns = [*told, *map(tuple, scenes["others"])]
    random.Random(0).shuffle(turns)
    turns += [(asked, answer) for _, asked, answer, _ in scenes["updates"]] * 5
    turns += [(later, "OK.") for *_, later in scenes["updates"]]
    for text, reply in turns:
        chat.say(text, reply, user_id=user)
    reached = Counter()
    for kind in ("direct", "standing", "updates"):
        for said, asked, *rest in scenes[kind]:
            memory, _ = chat.say(asked, user_id=user, remember=False)
            wanted = rest[-1] if rest else said
            # Of an update, the later statement must also be the later line.
            good = memory.rfind(wanted) > (memory.rfind(said) if rest else -1)
            reached[kind] += good
            if verbose and not good:
                print(f"\nMissed {wanted!r} for {asked!r}:\n{memory}")
    return [f"{reached[kind]} of {len(scenes[kind])}" for kind in ("direct", "standing", "updates")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--most", type=int, help="evenly spaced queries from each set")
    parser.add_argument("--languages", default="en,zh")
    parser.add_argument("--verbose", action="store_true", help="print the prompt of each miss")
    arguments = parser.parse_args()
    scenes = tomllib.loads(Path(__file__).with_name("memory_scenes.toml").read_text("utf-8"))

    print("| Language | Direct questions | Requests | Updates |\n|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as home, Sennit(home) as memory:
        for language in filter(None, arguments.languages.split(",")):
            cells = play(Chat(memory, SCENE_TOKENS), language, scenes[language], arguments.verbose)
            print(f"| {language} | {' | '.join(cells)} |", flush=True)
    if arguments.data:
        print("\n| Set | Queries | Gold turns in the prompt | Tokens |\n|---|---:|---:|---:|")
    for name in SETS if arguments.data else ():
        with indexed(arguments.data, name) as memory:
            chat, shares, tokens = Chat(memory, SET_TOKENS), [], []
            for query in sample(arguments.data, name, "all", arguments.most).queries:
                shown, hits = chat.say(query.text, group=query.group, remember=False)
                shares.append(
                    len(query.gold.keys() & {hit.source for hit in hits}) / len(query.gold)
                )
                tokens.append(memory.count_tokens(shown))
            print(f"| {name} | {len(shares)} | {100 * fmean(shares):.1f} | {fmean(tokens):.0f} |")


if __name__ == "__main__":
    main()
