"""What is kept out of the index, be it a file or an attachment."""

import re

from sennit.core.errors import UnreadableError

SECRET_NAME = re.compile(
    r"\.env(?:\.(?!example|sample|template).*)?|.*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk|kdbx)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|credentials|.*\.tf(?:state|vars)|[._]netrc"
    r"|(?:credentials|secrets?|client_secret.*|service[-_]account.*)\.(?:json|ya?ml|toml|ini)",
    re.IGNORECASE,
)
# The header alone is only talk about keys; a line of Base64 soon after it is a key.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----.{0,200}?[A-Za-z0-9+/]{40}"
    r"|PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z0-9]{58}",
    re.DOTALL,
)


class SecretError(UnreadableError):
    """Unlike other files that are skipped, this one is not even listed by its name."""


def refuse_keys(text: str) -> None:
    if _PRIVATE_KEY.search(text):
        raise SecretError("holds a private key")
