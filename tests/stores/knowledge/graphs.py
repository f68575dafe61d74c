"""Small graphs for the back ends' tests."""

import os

import numpy as np

from sennit.core.types.filters import FOREVER, Lifetime, Scope
from sennit.stores.knowledge.backend import (
    Criteria,
    Edge,
    Entity,
    Episode,
    Mention,
    Passage,
    entity_id,
)
from sennit.text.terms import terms

SPACE = "test/model"
DIMENSIONS = 64
LABELS = {"Ada": "Person", "Ben": "Person", "Acme": "Company"}


def neo4j_settings(name="tests"):
    return {
        "graph_url": f"{os.environ['SENNIT_TEST_NEO4J_URL']}#{name}",
        "graph_password": os.environ["SENNIT_TEST_NEO4J_PASSWORD"],
    }


def where(*groups, scope=None, **criteria):
    return Criteria(Scope(groups or ("g",), **(scope or {})), **criteria)


def entity(name, group="g"):
    return Entity(entity_id(group, name), name, LABELS.get(name, "Entity"))


def ids(*names, group="g"):
    return [entity_id(group, name) for name in names]


def direction(seed):
    vector = np.random.default_rng(seed).normal(size=DIMENSIONS).astype(np.float32)
    return vector / np.linalg.norm(vector)


def episode(
    source, subject, predicate, obj, *, group="g", about=False, vector=None, space=SPACE,
    facets="", time=-FOREVER, created_at=1.0, ordinal=0, **edge,
):  # fmt: skip
    """One passage that states one edge. In the group `g`, their ids are the source's."""
    key, text = source if group == "g" else f"{group}:{source}", f"{subject} {predicate} {obj}"
    life = Lifetime(time, time, edge.get("valid_at", -FOREVER), edge.get("invalid_at", FOREVER))
    ends = entity(subject, group), entity(obj, group)
    mentions = {
        obj: Mention(key, source, ends[1], False, len(text) - len(obj)),
        subject: Mention(key, source, ends[0], about, 0),
    }
    return Episode(
        source,
        created_at,
        [Passage(key, ordinal, " ".join(terms(text)), facets, life, space, vector)],
        list(mentions.values()),
        [Edge(key, key, source, ends[0], predicate, ends[1], text, created_at, **edge)],
    )
