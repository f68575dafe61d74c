"""One model at one provider: its key, its address, its bill, and its failures in plain words."""

import importlib
import math
import os
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urlsplit

from sennit.core.errors import ModelError, SennitError, SpendingCapError
from sennit.core.lazy import Lazy
from sennit.models.hosted.failures import Failure
from sennit.models.options import LANGCHAIN, SELF_HOSTED, ModelOptions
from sennit.models.prices import find_price
from sennit.models.protocols import Usage

T = TypeVar("T")

KEY_VARIABLES = {
    "anthropic": ("ANTHROPIC_API_KEY",),
    "cohere": ("CO_API_KEY", "COHERE_API_KEY"),
    "voyage": ("VOYAGE_API_KEY",),
    "openai": ("OPENAI_API_KEY",),
    "dashscope": ("DASHSCOPE_API_KEY",),
    "ollama": ("OLLAMA_API_KEY",),
    "llamacpp": ("LLAMA_API_KEY",),
}
# The SDKs insist on a key, and would look for one of their own in the environment.
NO_KEY = "no-key"
BYTES_PER_TOKEN = 3
FIRST_WAIT = 0.5
LONGEST_WAIT = 60.0
THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0")


@dataclass(frozen=True, slots=True)
class Spent:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    searches: int = 0


@dataclass(slots=True)
class Bill:
    """An attempt writes here what it has used, as soon as it knows."""

    spent: Spent | None = None


@dataclass(frozen=True, slots=True)
class Account:
    provider: str
    model: str
    options: ModelOptions

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def base_url(self) -> str | None:
        return self.options.base_urls.get(self.provider)

    @property
    def direct_hosts(self) -> list[str]:
        """Those never reached through a proxy: text meant for this machine must stay on it."""
        with suppress(ValueError):
            address = ip_address(urlsplit(self.base_url or "").hostname or "")
            if address.version == 4 and address.is_loopback:
                return [*THIS_MACHINE, str(address)]
        return list(THIS_MACHINE)

    @property
    def http_options(self) -> dict[str, Any]:
        """For a client of `httpx` or `httpx2`."""
        mounts = {f"all://{host}": None for host in self.direct_hosts}
        return {"mounts": mounts, "timeout": self.options.timeout, "follow_redirects": True}

    def key(self) -> str:
        if key := self._key_from_environment():
            return key
        if self.provider in SELF_HOSTED or (self.provider == "openai" and self.base_url):
            return NO_KEY
        raise ModelError(f"{self.name} needs an API key. Set {KEY_VARIABLES[self.provider][0]}.")

    def import_sdk(self, module: str) -> Any:
        try:
            return importlib.import_module(module)
        except ImportError as error:
            raise ModelError(
                f"{self.name} needs the {module} package. "
                f"Run: pip install 'sennit[{self.provider}]'"
            ) from error

    def call(self, most: Spent, request: Callable[[Bill], T]) -> T:
        """The SDKs' own retries are off, since every attempt must pass the cap and be counted."""
        for number in count():
            try:
                with self.attempt(most) as bill:
                    return request(bill)
            except ModelError as error:
                self.wait_or_raise(error, number)
        raise AssertionError

    @contextmanager
    def attempt(self, most: Spent) -> Iterator[Bill]:
        """Holds the most that it can cost, and counts all of that if its fate is unknown."""
        bill = Bill()
        with self._reserve(most):
            try:
                with self.explaining_failures():
                    yield bill
            except ModelError as error:
                if error.__cause__ and Failure(error.__cause__).may_be_billed:
                    bill.spent = bill.spent or most
                raise
            finally:
                if bill.spent:
                    self._record(bill.spent)

    def wait_or_raise(self, error: ModelError, attempts_before: int) -> None:
        failure = Failure(error.__cause__ or error)
        # A LangChain model has retries of its own.
        retries = 0 if self.provider == LANGCHAIN else self.options.retries
        if attempts_before >= retries or not failure.may_pass:
            raise error
        wait = failure.retry_after
        if wait is None:
            wait = FIRST_WAIT * 2**attempts_before * random.uniform(0.75, 1)
        time.sleep(min(wait, LONGEST_WAIT))

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except SennitError:
            raise
        # A wrong server can break an SDK's parsing anywhere.
        except Exception as error:
            key_name = KEY_VARIABLES.get(self.provider, ("its credentials",))[0]
            timeout = "time" if self.provider == LANGCHAIN else f"{self.options.timeout:g} s"
            key = self._key_from_environment()
            raise Failure(error).explained(self.name, key_name, key, timeout) from error

    def _reserve(self, most: Spent) -> AbstractContextManager[None]:
        if self.options.meter is None:
            return nullcontext()
        cost = self._cost(most)
        if cost is None and self.options.capped:
            raise SpendingCapError(
                f"a spending cap needs the price of {self.name}: add it under [prices]"
            )
        return self.options.meter.reserve(math.inf if cost is None else cost)

    def _record(self, spent: Spent) -> None:
        if self.options.meter is not None:
            usage = Usage(
                self.name,
                self._cost(spent) or 0.0,
                spent.input_tokens,
                spent.output_tokens,
                spent.cache_read_tokens,
                spent.cache_write_tokens,
            )
            self.options.meter.record(usage)

    def _key_from_environment(self) -> str:
        values = (os.environ.get(name, "").strip() for name in KEY_VARIABLES.get(self.provider, ()))
        return next(filter(None, values), "")

    def _cost(self, spent: Spent) -> float | None:
        price = find_price(self.name, self.options)
        if price is None:
            return None
        cached = (spent.cache_read_tokens, spent.cache_write_tokens)
        if price.long and spent.input_tokens + sum(cached) > price.long_prompt:
            price = price.long
        cost = price.of_tokens(spent.input_tokens, spent.output_tokens, *cached)
        return cost + spent.searches * price.search


class HostedModel(ABC):
    def __init__(self, account: Account) -> None:
        self._account = account
        self._client = Lazy(self._connect)

    @property
    def id(self) -> str:
        return self._account.name

    @abstractmethod
    def _connect(self) -> Any:
        """The SDK's client."""


def most_tokens(texts: Iterable[str]) -> int:
    """A token is at least a byte long."""
    return sum(len(text.encode(errors="replace")) for text in texts)


def likely_tokens(texts: Iterable[str]) -> int:
    """For the books, when a provider does not say what it used."""
    return math.ceil(most_tokens(texts) / BYTES_PER_TOKEN)
