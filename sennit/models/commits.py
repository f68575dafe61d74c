"""Keeping a vector set to the commit of the Hub model that began it."""

from sennit.models.hub import PINNED, first_listed, floating_repo, open_repo
from sennit.models.opening import open_embedder
from sennit.models.options import ModelOptions
from sennit.models.protocols import Embedder


class _AtCommit:
    """Another commit than this machine would choose, under the id of the plain name."""

    def __init__(self, identity: str, commit: str, exact: Embedder) -> None:
        self.id, self.commit = identity, commit
        self.embed, self.embed_query = exact.embed, exact.embed_query
        self.readable_share = exact.readable_share


def kept_to(commit: str | None, name: str, opened: Embedder, options: ModelOptions) -> Embedder:
    """`opened` itself if it is at that commit, so that no model is loaded twice."""
    if not (commit and (repo := floating_repo(name))):
        return opened
    if commit == (PINNED.get(repo) or first_listed(repo)):
        return opened
    return _AtCommit(opened.id, commit, open_embedder(f"{name}@{commit}", options))


def commit_of(name: str, embedder: Embedder) -> str | None:
    """None if the name says all there is to say: it has a commit, or is no Hub model's."""
    if isinstance(embedder, _AtCommit):
        return embedder.commit
    repo = floating_repo(name)
    return open_repo(repo).revision if repo else None
