-- One act of a person. It is undone, and held back when made on a stale page, as a whole.
CREATE TABLE decisions (
    decision TEXT NOT NULL, -- made by its sender, so that one sent twice is saved once
    summary TEXT NOT NULL,
    held BOOLEAN NOT NULL,
    page TEXT, -- the browser tab: its own changes do not make it stale
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

-- What a decision says. Of the facts with one kind, subject and key, the latest holds.
--
--   kind           subject    key      value (JSON; null takes the fact away)
--   mark           image               "archetype", "good", ...
--   note           image               text
--   region         image      its id   {label, shape, points}, in upright pixels
--   filing         image               {specimen, file, written_name}
--   determination  specimen            {name, genus, genus_only}
--   excluded       specimen            true
--   regrouped      specimen or taxon   the one that it gave images to, or took them from
--   split          specimen            "train", ...
--   flag           specimen   its id   {reason, text, state}
--   comment        specimen   its id   {flag, text}
--   feature        specimen   feature  "present", "absent" or "variable"
--   profile        taxon      feature  the same, overruling the taxon's specimens
--   alias          taxon      a name   "synonym" or "trade name"
--   scale          source              µm per pixel
--   finding        image      a check  {accepted, taxon}
--   review         image      a run    "model", "label", ...
--   layer          image      its id   {outline} of a drawn vessel, or {not_at} a point of a false one
--                             vessels  true: all are outlined; false: they cannot be measured
--                             ray angle    degrees clockwise from vertical; false: cannot be measured
--                             ray spacing  pixels
--   look-alikes    a list of names     true, or false to take a default group away
--   cites          "table"             {as_of, origin, listings, covers}, in place of the bundled one
CREATE TABLE facts (
    decision TEXT NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL
);

CREATE TABLE reversals (
    decision TEXT NOT NULL,
    undone BOOLEAN NOT NULL, -- false when it is put back
    page TEXT,
    person TEXT NOT NULL,
    entry BIGINT NOT NULL DEFAULT nextval('entry_order'),
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);

-- Where each person stopped in each queue. The only rows that are ever replaced.
CREATE TABLE bookmarks (
    queue TEXT NOT NULL,
    hash TEXT NOT NULL,
    person TEXT NOT NULL,
    made TIMESTAMPTZ NOT NULL DEFAULT now()
);
