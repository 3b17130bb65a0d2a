-- A screening that someone kept. Its pictures lie in images/, but are no part of the collection.
CREATE TABLE cases (
    number INTEGER NOT NULL,
    reference TEXT NOT NULL,
    run TEXT NOT NULL,
    result TEXT NOT NULL, -- JSON: pictures, claim, answer, verdict and listings, as on the day
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE TABLE case_notes (
    number INTEGER NOT NULL,
    kind TEXT NOT NULL, -- 'referral' or 'opinion'
    text TEXT NOT NULL,
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);
