"""Reading the errors of several SDKs, on several HTTP libraries, in one way."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sennit.core.errors import ModelError
from sennit.models.protocols import RefusedError

MAX_DETAIL = 200
# A text that is too long, or that a content filter stops.
REFUSALS = (400, 413, 422)
PASSING = (408, 409, 429)
GATEWAY_TIMEOUT = 504

# By the names of the classes: an SDK that is not installed cannot be asked for them.
_NEVER_SENT = re.compile(
    r"\b(ConnectError|ConnectTimeout\w*|PoolTimeout|ProxyError|UnsupportedProtocol"
    r"|NewConnectionError|ConnectionRefusedError|gaierror|SSLCertVerificationError)\b"
)
_TIMED_OUT = re.compile("Timeout|DeadlineExceeded")
_HUNG_UP = re.compile("Connect|ReadError|WriteError|ProtocolError|ChunkedEncodingError")
# Anthropic and DashScope send these with HTTP 400, and OpenAI with 429.
_NO_CREDIT = re.compile("credit balance|API usage limits|insufficient_quota|Arrearage")


@dataclass(frozen=True, slots=True)
class Failure:
    error: BaseException

    @property
    def status(self) -> int | None:
        holders = (self.error, getattr(self.error, "response", None))
        found = (getattr(h, name, None) for h in holders for name in ("status_code", "http_status"))
        return next((status for status in found if isinstance(status, int) and status >= 400), None)

    @property
    def may_be_billed(self) -> bool:
        """The request went out and no verdict came back, so the provider may have done the work."""
        if self.status:
            return self.status == GATEWAY_TIMEOUT
        return self._is_lost and not self._is(_NEVER_SENT)

    @property
    def may_pass(self) -> bool:
        if status := self.status:
            return (status in PASSING or status >= 500) and not self._is_out_of_credit
        return self._is_lost

    @property
    def retry_after(self) -> float | None:
        """Seconds."""
        holder = getattr(self.error, "response", self.error)
        headers: Mapping[str, str] = getattr(holder, "headers", None) or {}
        for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            with suppress(KeyError, ValueError):
                return max(0.0, float(headers[name]) * unit)
        return None

    def explained(self, model: str, key_name: str, key: str, timeout: str) -> ModelError:
        detail = " ".join(str(self._message).split())
        detail = detail.replace(key, "***") if key else detail
        detail = "".join(filter(str.isprintable, detail[:MAX_DETAIL]))
        # A refusal is about one text, so the next one is tried. Credit is not.
        kind = (
            RefusedError if self.status in REFUSALS and not self._is_out_of_credit else ModelError
        )
        return kind(f"{model} {self._explain(detail, key_name, timeout)}")

    def _explain(self, detail: str, key_name: str, timeout: str) -> str:
        status = self.status
        if self._is_out_of_credit:
            return f"has no credit left ({detail}). Add some, or raise the limit, at its provider."
        if status in (401, 403):
            return f"refused the key (HTTP {status}). Check {key_name}."
        if status == 429:
            return f"is over its rate limit or quota ({detail}). Try again later."
        if status and status >= 500:
            return f"is failing (HTTP {status}: {detail}). Try again later."
        if status:
            wrong_name = status not in REFUSALS or "model" in detail.lower()
            cure = " Check the model's name and the base URL." if wrong_name else ""
            return f"refused the request (HTTP {status}: {detail}).{cure}"
        if self._is(_TIMED_OUT) and not self._is(_NEVER_SENT):
            return f"did not answer in {timeout}. Try again, or raise the timeout."
        if self._is_lost:
            return "cannot be reached, or hung up. Check the network and the base URL."
        return f"failed, or sent a broken answer ({detail}). Check its settings, or try again."

    @property
    def _body(self) -> Any:
        return getattr(self.error, "body", None) or self.error

    @property
    def _message(self) -> Any:
        body = self._body
        while isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
            body = inner
        return body

    @property
    def _is_out_of_credit(self) -> bool:
        return self.status == 402 or bool(self.status and _NO_CREDIT.search(str(self._body)))

    @property
    def _is_lost(self) -> bool:
        return self._is(_TIMED_OUT) or self._is(_HUNG_UP)

    def _is(self, kind: re.Pattern[str]) -> bool:
        return any(kind.search(c.__name__) for error in self._chain() for c in type(error).__mro__)

    def _chain(self) -> Iterator[BaseException]:
        error: BaseException | None = self.error
        seen = set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            yield error
            error = error.__cause__ or error.__context__
