"""A home on PostgreSQL, S3 and Neo4j."""

import os
import secrets
import tempfile
from contextlib import contextmanager

from sqlalchemy import create_engine, make_url

from sennit import Sennit
from sennit.core.bridge import run_sync


@contextmanager
def on_servers():
    """Settings for a new home on the servers of `.ci/services`, which is removed afterwards."""
    name = f"home_{secrets.token_hex(4)}"

    def told(what):
        return os.environ[f"SENNIT_TEST_{what}"]

    url = make_url(told("POSTGRES_URL"))
    settings = {
        "ledger_url": url.set(database=name).render_as_string(hide_password=False),
        "documents_url": f"s3://{told('S3_BUCKET')}/{name}",
        "storage_options": {
            "endpoint": told("S3_ENDPOINT"),
            "region": told("S3_REGION"),
            "access_key_id": told("S3_KEY"),
            "secret_access_key": told("S3_SECRET"),
        },
        "recent_chunks": 0,
        "graph_url": f"{told('NEO4J_URL')}#{name}",
        "graph_password": told("NEO4J_PASSWORD"),
    }
    admin = create_engine(url, isolation_level="AUTOCOMMIT", pool_pre_ping=True)
    with admin.connect() as db:
        # As most servers do, it sorts by language and not by code point.
        locale = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'"
        db.exec_driver_sql(f"CREATE DATABASE {name} {locale}")
    try:
        yield settings
    finally:
        with tempfile.TemporaryDirectory() as folder, Sennit(folder, **settings) as memory:
            run_sync(memory._home.documents.tables.drop())
            memory._home.knowledge.backend.destroy()
        with admin.connect() as db:
            db.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
        admin.dispose()
