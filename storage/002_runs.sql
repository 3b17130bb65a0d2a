CREATE TABLE run_names (
    run TEXT NOT NULL,
    name TEXT NOT NULL, -- empty when a name is taken away
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE run_deletions (
    run TEXT NOT NULL,
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);
