"""The source of truth. Each module is plain functions over a connection, so that a caller can put
several of them in one transaction."""

from sennit.stores.ledger.engine.database import Ledger

__all__ = ["Ledger"]
