-- The present state. Made again after every migration, so a change here needs a new migration.

CREATE OR REPLACE VIEW decided AS
SELECT decisions.*, coalesce(undone, false) AS undone, reversed_by, reversed
FROM decisions
LEFT JOIN (
    SELECT decision, arg_max(undone, entry) AS undone, arg_max(person, entry) AS reversed_by,
        epoch(max(made)) AS reversed
    FROM reversals
    GROUP BY decision
) USING (decision);

CREATE OR REPLACE VIEW standing_facts AS
SELECT kind, subject, key, value, person, entry, made
FROM facts JOIN decided USING (decision)
WHERE NOT held AND NOT undone;

CREATE OR REPLACE VIEW present_facts AS
SELECT kind, subject, key, arg_max(value, entry) AS value, max(entry) AS entry
FROM standing_facts
GROUP BY kind, subject, key
HAVING arg_max(value, standing_facts.entry) <> 'null';

CREATE OR REPLACE VIEW families AS
SELECT name, arg_max(family, entry) AS family
FROM (
    SELECT name, family, entry FROM family_assignments
    UNION ALL
    SELECT subject, value ->> '$', entry FROM present_facts WHERE kind = 'family'
)
GROUP BY name;

-- An image has two rows if it came again while its first import was undone.
CREATE OR REPLACE VIEW held_images AS
FROM images SEMI JOIN (
    SELECT hash, min(entry) AS entry FROM images ANTI JOIN withdrawn USING (entry) GROUP BY hash
) USING (hash, entry);

CREATE OR REPLACE VIEW imported_names AS
FROM determinations ANTI JOIN withdrawn USING (entry);

CREATE OR REPLACE VIEW imported_filings AS
FROM filings ANTI JOIN withdrawn USING (entry);

CREATE OR REPLACE VIEW standing_splits AS
FROM given_splits ANTI JOIN withdrawn USING (entry)
QUALIFY entry > coalesce(max(entry) FILTER (split IS NULL) OVER (PARTITION BY hash), 0);

CREATE OR REPLACE VIEW named_specimens AS
SELECT
    specimen,
    if(number IS NULL, NULL, concat_ws(' ', collection, number)) AS accession,
    collection AS owner,
    number,
    number IS NULL AS provisional,
    taxon,
    genus,
    coalesce(genus_only, false) AS genus_only
FROM specimens
LEFT JOIN (
    SELECT DISTINCT ON (specimen) * FROM (
        SELECT specimen, taxon, genus, genus_only, entry FROM imported_names
        UNION ALL
        SELECT subject, value ->> 'name', value ->> 'genus', (value ->> 'genus_only')::BOOLEAN, entry
        FROM present_facts WHERE kind = 'determination'
    ) ORDER BY specimen, entry DESC
) USING (specimen);

CREATE OR REPLACE VIEW all_filings AS
SELECT hash, file, specimen, written_name, false AS settles, entry FROM imported_filings
UNION ALL
SELECT subject, value ->> 'file', value ->> 'specimen', value ->> 'written_name', true, entry
FROM standing_facts
-- Where an image stood before its import was undone says nothing of its next import.
SEMI JOIN held_images ON hash = subject AND held_images.entry < standing_facts.entry
WHERE kind = 'filing';

-- Filings that no later decision of a person has set aside.
CREATE OR REPLACE VIEW standing_filings AS
SELECT *
FROM all_filings JOIN named_specimens USING (specimen)
QUALIFY entry >= coalesce(max(entry) FILTER (settles) OVER (PARTITION BY hash), 0);

-- The costly part of the collection. With the variable `only_images` set, just those images.
CREATE OR REPLACE VIEW to_catalogue AS
WITH wanted_filings AS (
    FROM standing_filings
    WHERE coalesce(list_contains(getvariable('only_images')::TEXT[], hash), true)
), filed AS (
    -- A later import may add the name or the specimen number that an earlier one lacked.
    SELECT DISTINCT ON (hash)
        hash, file, specimen, accession, owner, number, provisional, taxon, genus, genus_only,
        written_name
    FROM wanted_filings
    ORDER BY hash, taxon IS NULL, provisional, entry
), agreed AS (
    SELECT hash, coalesce(min(taxon) <> max(taxon), false) AS disputed
    FROM wanted_filings
    GROUP BY hash
), given AS (
    SELECT hash, if(min(split) <> max(split), 'train', min(split)) AS given_split
    FROM standing_splits
    WHERE coalesce(list_contains(getvariable('only_images')::TEXT[], hash), true)
    GROUP BY hash
), dealt AS (
    SELECT specimen, arg_max(split, entry) AS dealt_split FROM dealt_splits GROUP BY specimen
), regrouped AS (
    SELECT subject AS specimen, min(value ->> '$') AS regrouped_split
    FROM present_facts WHERE kind = 'split'
    GROUP BY subject
), scales AS (
    SELECT subject AS source, value::DOUBLE AS measured, entry AS measured_at
    FROM present_facts WHERE kind = 'scale'
), updated AS (
    SELECT
        subject AS hash,
        min(value ->> '$') FILTER (key = 'source') AS new_source,
        min(value ->> '$') FILTER (key = 'plane') AS new_plane,
        min(value ->> '$') FILTER (key = 'kind') AS new_kind,
        min(value) FILTER (key = 'um_per_px')::DOUBLE AS new_scale,
        min(entry) FILTER (key = 'um_per_px') AS scaled_at
    FROM present_facts WHERE kind = 'property'
    GROUP BY subject
)
SELECT
    held_images.* EXCLUDE (entry) REPLACE (
        coalesce(new_source, held_images.source) AS source,
        coalesce(new_plane, plane) AS plane,
        coalesce(new_kind, kind) AS kind,
        if(scaled_at > measured_at, new_scale, coalesce(measured, new_scale, um_per_px)) AS um_per_px
    ),
    filed.* EXCLUDE (hash),
    disputed,
    given_split,
    -- Decided for the specimen as a whole, so that no specimen can lie on two sides.
    coalesce(
        regrouped_split,
        if(min(given_split) OVER piece <> max(given_split) OVER piece, 'train', NULL),
        min(given_split) OVER piece,
        dealt_split
    ) AS split
FROM held_images
JOIN filed USING (hash)
JOIN agreed USING (hash)
LEFT JOIN given USING (hash)
LEFT JOIN updated USING (hash)
LEFT JOIN scales ON scales.source = coalesce(new_source, held_images.source)
LEFT JOIN dealt USING (specimen)
LEFT JOIN regrouped USING (specimen)
WHERE coalesce(list_contains(getvariable('only_images')::TEXT[], hash), true)
WINDOW piece AS (PARTITION BY specimen);

-- catalog/catalogued.py keeps this copy up to date.
CREATE OR REPLACE TABLE catalogued AS FROM to_catalogue;

-- What changes at every key press is joined here, so that saving it copies nothing.
CREATE OR REPLACE VIEW collection AS
WITH marks AS (
    SELECT subject AS hash, value ->> '$' AS mark FROM present_facts WHERE kind = 'mark'
), curated AS (
    SELECT
        subject AS specimen,
        bool_or(kind = 'excluded') AS excluded,
        bool_or((value ->> 'reason') = 'misidentification' AND (value ->> 'state') = 'open') AS flagged
    FROM present_facts WHERE kind IN ('excluded', 'flag')
    GROUP BY subject
)
SELECT
    catalogued.*,
    coalesce(family, 'unknown') AS family,
    mark,
    coalesce(excluded, false) AS excluded, -- the specimen; an image is excluded by its mark
    coalesce(flagged, false) AS flagged -- as a suspected misidentification, and still open
FROM catalogued
LEFT JOIN marks USING (hash)
LEFT JOIN curated USING (specimen)
LEFT JOIN families ON families.name = coalesce(genus, taxon);

-- A field is kept with the image whose row gave it, and holds for the rest of its specimen too.
CREATE OR REPLACE VIEW image_fields AS
WITH members AS (
    SELECT hash, specimen FROM catalogued
), own AS (
    SELECT hash, specimen, unnest(map_keys(fields)) AS name, unnest(map_values(fields)) AS value
    FROM (
        SELECT subject AS hash, value::JSON::MAP(TEXT, TEXT) AS fields
        FROM present_facts WHERE kind = 'fields'
    ) JOIN members USING (hash)
), agreed AS (
    SELECT specimen, name, min(own.value) AS value
    FROM own GROUP BY specimen, name HAVING min(own.value) = max(own.value)
)
SELECT hash, name, value FROM own
UNION ALL
SELECT hash, name, value FROM agreed JOIN members USING (specimen) ANTI JOIN own USING (hash, name);
