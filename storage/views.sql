-- The present state. Made again after every migration, so a change here needs a new migration.

CREATE OR REPLACE VIEW families AS
SELECT name, arg_max(family, entry) AS family
FROM family_assignments
GROUP BY name;

CREATE OR REPLACE VIEW named_specimens AS
SELECT
    specimen,
    if(number IS NULL, NULL, concat_ws(' ', collection, number)) AS accession,
    number IS NULL AS provisional,
    taxon,
    genus,
    coalesce(genus_only, false) AS genus_only
FROM specimens
LEFT JOIN (
    SELECT DISTINCT ON (specimen) * FROM determinations ORDER BY specimen, entry DESC
) USING (specimen);

-- Filings that no later decision of a person has set aside.
CREATE OR REPLACE VIEW standing_filings AS
SELECT *
FROM filings JOIN named_specimens USING (specimen)
QUALIFY entry >= coalesce(max(entry) FILTER (settles) OVER (PARTITION BY hash), 0);

CREATE OR REPLACE VIEW collection AS
WITH filed AS (
    -- A later import may add the name or the specimen number that an earlier one lacked.
    SELECT DISTINCT ON (hash)
        hash, file, specimen, accession, provisional, taxon, genus, genus_only, written_name
    FROM standing_filings
    ORDER BY hash, taxon IS NULL, provisional, entry
), agreed AS (
    SELECT hash, coalesce(min(taxon) <> max(taxon), false) AS disputed
    FROM standing_filings
    GROUP BY hash
), given AS (
    SELECT hash, if(min(split) <> max(split), 'train', min(split)) AS given_split
    FROM (
        SELECT * FROM given_splits
        QUALIFY entry > coalesce(max(entry) FILTER (split IS NULL) OVER (PARTITION BY hash), 0)
    )
    GROUP BY hash
), dealt AS (
    SELECT specimen, arg_max(split, entry) AS dealt_split FROM dealt_splits GROUP BY specimen
)
SELECT
    images.*,
    filed.* EXCLUDE (hash),
    coalesce(family, 'unknown') AS family,
    disputed,
    given_split,
    -- Decided for the specimen as a whole, so that no specimen can lie on two sides.
    if(
        min(given_split) OVER piece <> max(given_split) OVER piece,
        'train',
        coalesce(min(given_split) OVER piece, dealt_split)
    ) AS split
FROM images
JOIN filed USING (hash)
JOIN agreed USING (hash)
LEFT JOIN given USING (hash)
LEFT JOIN dealt USING (specimen)
LEFT JOIN families ON families.name = coalesce(genus, taxon)
WINDOW piece AS (PARTITION BY specimen);
