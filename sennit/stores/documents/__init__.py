"""The document store: search by terms and by vectors. The text itself stays in the ledger."""

from sennit.stores.documents.store import DocumentStore

__all__ = ["DocumentStore"]
