-- An import is a decision, so that it can be undone.

ALTER TABLE images ADD COLUMN page INTEGER; -- from 1, where its file held several
ALTER TABLE images ADD COLUMN taken TEXT; -- by the camera's clock, as ISO text
ALTER TABLE images ADD COLUMN entry BIGINT DEFAULT 0;

-- The rows of images, determinations, filings and given_splits that an import added or repeated.
CREATE TABLE import_entries (
    decision TEXT NOT NULL,
    entry BIGINT NOT NULL
);

-- Those whose every import is undone. Worked out again at each undo, to keep the views quick.
CREATE TABLE withdrawn (entry BIGINT NOT NULL);

-- More kinds of fact, as in 003_decisions.sql:
--
--   import         its name            the number of new images
--   fields         image               {heading: text}, from a sheet's other columns
--   property       image      a name   its source, plane, kind or um_per_px, from a later sheet
--   family         genus or common name    its family
