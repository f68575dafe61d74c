"""Text that UTF-8 can hold."""


def without_surrogates(text: str) -> str:
    """Each lone surrogate, as from a cut JSON escape or an undecodable file name, becomes `?`."""
    return text if text.isascii() else text.encode(errors="replace").decode()
