-- Rows are only ever added. views.sql derives the present state from them.
-- There are no foreign keys or secondary indexes: in DuckDB they block later migrations.

CREATE SEQUENCE entry_order;

CREATE TABLE images (
    hash TEXT NOT NULL,
    stored TEXT NOT NULL, -- beneath the workspace's images/
    width INTEGER NOT NULL, -- when upright
    height INTEGER NOT NULL,
    source TEXT NOT NULL,
    plane TEXT NOT NULL,
    kind TEXT NOT NULL,
    um_per_px DOUBLE
);

CREATE TABLE specimens (
    specimen TEXT NOT NULL, -- its name in pages and manifests
    collection TEXT,
    number TEXT -- NULL for a provisional specimen
);

CREATE TABLE determinations (
    specimen TEXT NOT NULL,
    taxon TEXT NOT NULL,
    genus TEXT, -- NULL for a trade or common name
    genus_only BOOLEAN NOT NULL,
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

-- Each time an import says which specimen an image shows.
CREATE TABLE filings (
    hash TEXT NOT NULL,
    file TEXT NOT NULL,
    specimen TEXT NOT NULL,
    written_name TEXT, -- the name as its owner spelt it
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE given_splits (
    hash TEXT NOT NULL,
    split TEXT, -- NULL when a person chose to deal afresh, which sets earlier ones aside
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE dealt_splits (
    specimen TEXT NOT NULL,
    split TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE family_assignments (
    name TEXT NOT NULL, -- a genus, or a trade or common name
    family TEXT NOT NULL,
    person TEXT, -- NULL for the bundled table
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE model_choices (
    run TEXT NOT NULL,
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);
