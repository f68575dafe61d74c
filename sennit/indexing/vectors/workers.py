"""The two heavy, pure jobs of indexing, which may run elsewhere. Neither writes anything."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from sennit.core.errors import SennitError
from sennit.core.types.sources import Source
from sennit.models.protocols import Embedder, Vectors
from sennit.readers import ReadOptions, read_file


@dataclass(frozen=True, slots=True)
class ReadJob:
    data: bytes
    source: str
    options: ReadOptions
    named: bool

    def run(self) -> list[Source] | SennitError:
        try:
            return read_file(self.data, self.source, self.options, named=self.named)
        except SennitError as error:
            return error


class Workers(Protocol):
    is_cluster: bool

    def read(self, jobs: Iterable[ReadJob]) -> Iterator[list[Source] | SennitError]:
        """In the order of the jobs."""

    def embed(self, name: str, embedder: Embedder, texts: Sequence[str]) -> Vectors: ...


class LocalWorkers:
    is_cluster = False

    def read(self, jobs: Iterable[ReadJob]) -> Iterator[list[Source] | SennitError]:
        return (job.run() for job in jobs)

    def embed(self, name: str, embedder: Embedder, texts: Sequence[str]) -> Vectors:
        return embedder.embed(texts)
