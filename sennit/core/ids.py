"""Stable identifiers. Stored data depends on them, so they never change."""

from hashlib import blake2b

_PIECE_CHARS = 4
_MOST_PIECES = 32


def digest(*parts: object, size: int = 10) -> str:
    joined = "\x1f".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return blake2b(joined, digest_size=size).hexdigest()


def digest_bytes(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def blurred(text: str) -> str:
    """Stands for a text that is no longer kept: its length, and two bits for each four characters
    at most. A digest would give a PIN away to whoever tried them all; this fits hundreds."""
    size = max(_PIECE_CHARS, -(-len(text) // _MOST_PIECES))
    pieces = (digest(at, text[at : at + size], size=1) for at in range(0, len(text), size))
    return digest(len(text), *(int(piece, 16) % 4 for piece in pieces))
