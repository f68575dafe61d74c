"""The options with which LanceDB reaches an object store."""

from collections.abc import Mapping

from sennit.core.errors import InputError

_NEEDED = ("access_key_id", "secret_access_key", "region")
_IMPATIENT = {
    # By default a request to a store that is down is retried for three minutes.
    "connect_timeout": "3s",
    "client_max_retries": "2",
    "client_retry_timeout": "5",
    "download_retry_count": "1",
    "lance_aimd_max_retries": "1",
}


def lance_options(uri: str, given: Mapping[str, str]) -> dict[str, str]:
    """Left without keys, the S3 client would ask a cloud's metadata service for some."""
    if "://" not in uri or uri.startswith("file://"):
        return {}
    options = {name.lower().removeprefix("aws_"): value for name, value in given.items()}
    ambient = options.pop("credentials", None) == "ambient"
    if not ambient and not uri.startswith("s3://"):
        raise InputError(
            "documents_url must be a folder or an s3:// location; for another of LanceDB's "
            'stores, set credentials = "ambient" under [storage_options]'
        )
    if not ambient and (missing := [name for name in _NEEDED if not options.get(name)]):
        raise InputError(
            f"{uri} needs {', '.join(missing)} under [storage_options]; or set credentials = "
            '"ambient" there, to have them sought in the environment and the cloud\'s metadata'
        )
    if options.get("endpoint", "").startswith("http://"):
        options.setdefault("allow_http", "true")
    return _IMPATIENT | options
