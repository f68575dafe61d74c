"""Which models' vectors a group keeps, and which of them a query uses."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sennit.core.config.settings import DEFAULT_MODELS, PRESETS, GroupSettings, Region, Settings
from sennit.core.errors import ModelError
from sennit.models.options import LANGCHAIN, is_hosted, split_name
from sennit.models.protocols import Embedder
from sennit.models.regions import regional_embedders
from sennit.stores.ledger.modelled.spaces import WHOLE_HOME, Space
from sennit.text.terms import CHINESE_FROM, han_share


@dataclass(frozen=True, slots=True)
class VectorSets:
    settings: Settings
    stored: Sequence[Space]
    embedder: Callable[[str], Embedder]

    @property
    def wanted(self) -> str | None:
        """The embedder that the settings ask for, if they do."""
        preset = self.settings.preset
        return self.settings.embedder or (PRESETS[preset].embedder if preset else None)

    @property
    def active(self) -> Space | None:
        return next((space for space in self.stored if space.state in {"active", "failed"}), None)

    def default(self) -> Space:
        active, name = self.active, self.wanted
        if active is None:
            name = name or DEFAULT_MODELS.embedder
            return Space(WHOLE_HOME, self.embedder(name).id, name, "active")
        if name is None or active.state == "failed":
            return active
        if found := self._find(name, [s for s in self.stored if s.group == WHOLE_HOME]):
            return active if found.state == "building" else found
        is_object = split_name(name)[0] == LANGCHAIN
        cure = (
            "pass it to `Sennit.migrate`"
            if is_object
            else f"run `sennit migrate --embedder {name}`"
        )
        raise ModelError(
            f"this home was indexed with {active.name}, not {name}: drop that setting, or {cure}"
        )

    def written(self, group: str) -> list[Space]:
        """A group with a region keeps only the sets of the regions that it allows."""
        if not (regional := regional_embedders(self.settings, group)):
            return [space for space in self.stored if space.group == WHOLE_HOME]
        models = dict.fromkeys(self.embedder(name).id for name in regional)
        usable = {s.model: s for s in self.stored if s.group == group}
        return [usable[model] for model in models if model in usable]

    def primary(self, group: str) -> Space | None:
        return next(iter(self.for_query([group], "")), None)

    def for_query(self, groups: Sequence[str], query: str, asked: str | None = None) -> list[Space]:
        """The sets that all these groups have, in the order in which to try them."""
        kept = [{space.model for space in self.written(group)} for group in groups]
        shared = [
            space
            for space in self.written(groups[0])
            if space.state != "building" and all(space.model in models for models in kept)
        ]
        if asked:
            if found := self._find(asked, shared):
                return [found]
            have = ", ".join(space.name for space in shared) or "none"
            raise ModelError(f"there is no vector set for {asked} here (there is: {have})")
        if any(regional_embedders(self.settings, group) for group in groups):
            return shared
        language = "zh" if han_share(query) > CHINESE_FROM else "en"
        regional = [
            r.embedder for r in self.settings.regions.values() if query and r.language == language
        ]
        first = [*(self.embedder(name).id for name in regional), self.default().model]
        return sorted(
            shared, key=lambda s: first.index(s.model) if s.model in first else len(first)
        )

    def _find(self, name: str, among: Sequence[Space]) -> Space | None:
        model = self.embedder(name).id
        return next((space for space in among if space.model == model), None)


def with_stored_pins(settings: Settings, stored: Sequence[Space]) -> Settings:
    """A group stays pinned to the embedders that it has, until the settings give it a region."""
    groups, regions = dict(settings.groups), dict(settings.regions)
    pinned = defaultdict(list)
    for space in sorted(stored, key=lambda space: is_hosted(space.name)):
        if space.group != WHOLE_HOME:
            pinned[space.group].append(space.name)
    for group, (first, *rest) in pinned.items():
        if "region" not in (given := groups.get(group, GroupSettings())).model_fields_set:
            groups[group] = given.model_copy(update={"region": first, "fallback": tuple(rest)})
            regions |= {name: Region(embedder=name) for name in (first, *rest)}
    changed = {"groups": groups, "regions": regions}
    return settings if groups == settings.groups else settings.model_copy(update=changed)
