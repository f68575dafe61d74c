-- Full-text tables have no content of their own, and a group's key is part of each of its terms,
-- so a search reads only that group's postings.

CREATE TABLE passages (
    -- Never reused, so that a reader can load just the vectors that are new to it.
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    wall TEXT NOT NULL,
    source TEXT NOT NULL,
    created_at REAL NOT NULL,
    facets TEXT NOT NULL,
    first REAL NOT NULL,
    last REAL NOT NULL,
    starts REAL NOT NULL,
    ends REAL NOT NULL
);
CREATE INDEX passages_by_source ON passages (wall, source);

CREATE TABLE contents (
    row INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    wall TEXT NOT NULL,
    space TEXT NOT NULL,
    signs BLOB,
    -- A byte a dimension, which is enough to rank what the signs have found.
    vector BLOB,
    -- Compressed, and read only to take the row out of the full-text index.
    terms TEXT NOT NULL
);
CREATE INDEX contents_signs ON contents (wall, space, row, signs);

CREATE TABLE entities (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    wall TEXT NOT NULL,
    name TEXT NOT NULL,
    label TEXT NOT NULL,
    label_key TEXT NOT NULL,
    terms TEXT NOT NULL,
    mentions INTEGER NOT NULL DEFAULT 0,
    passages INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE mentions (
    passage TEXT NOT NULL REFERENCES passages (id) ON DELETE CASCADE,
    entity TEXT NOT NULL,
    about INTEGER NOT NULL,
    start INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    PRIMARY KEY (passage, entity)
) WITHOUT ROWID;
CREATE INDEX mentions_by_entity ON mentions (entity, about, ordinal);

CREATE TABLE edges (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    passage TEXT NOT NULL REFERENCES passages (id) ON DELETE CASCADE,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    predicate_key TEXT NOT NULL,
    object TEXT NOT NULL,
    valid_at REAL,
    invalid_at REAL,
    rating REAL,
    stated INTEGER NOT NULL,
    fact TEXT NOT NULL,
    terms TEXT NOT NULL
);
CREATE INDEX edges_by_passage ON edges (passage);
CREATE INDEX edges_by_subject ON edges (subject, stated DESC, valid_at DESC, id);
CREATE INDEX edges_by_object ON edges (object, stated DESC, valid_at DESC, id);

CREATE TRIGGER mention_added AFTER INSERT ON mentions BEGIN
    UPDATE entities SET mentions = mentions + NOT new.about, passages = passages + new.about
    WHERE id = new.entity;
END;
CREATE TRIGGER mention_removed AFTER DELETE ON mentions BEGIN
    UPDATE entities SET mentions = mentions - NOT old.about, passages = passages - old.about
    WHERE id = old.entity;
    DELETE FROM entities WHERE id = old.entity AND mentions + passages = 0;
END;

CREATE VIRTUAL TABLE contents_text USING fts5 (
    terms, content = '', tokenize = "ascii tokenchars '.'"
);
CREATE VIRTUAL TABLE entities_text USING fts5 (
    terms, content = '', tokenize = "ascii tokenchars '.'"
);
CREATE VIRTUAL TABLE edges_text USING fts5 (
    terms, content = '', tokenize = "ascii tokenchars '.'"
);

-- Rows are added to these in bulk, which is several times faster than by a trigger.
CREATE TRIGGER content_removed AFTER DELETE ON contents BEGIN
    INSERT INTO contents_text (contents_text, rowid, terms)
    VALUES ('delete', old.row, unpacked(old.terms));
END;
CREATE TRIGGER entity_removed AFTER DELETE ON entities BEGIN
    INSERT INTO entities_text (entities_text, rowid, terms) VALUES ('delete', old.row, old.terms);
END;
CREATE TRIGGER entity_renamed AFTER UPDATE OF terms ON entities WHEN new.terms != old.terms BEGIN
    INSERT INTO entities_text (entities_text, rowid, terms) VALUES ('delete', old.row, old.terms);
    INSERT INTO entities_text (rowid, terms) VALUES (new.row, new.terms);
END;
CREATE TRIGGER edge_removed AFTER DELETE ON edges BEGIN
    INSERT INTO edges_text (edges_text, rowid, terms) VALUES ('delete', old.row, old.terms);
END;
