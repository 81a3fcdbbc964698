-- The files of a review's diff, in order and with secrets masked. A patch is hunks: each is a line `@@ -OLD +NEW @@ `
-- with its heading, and then its lines behind `+`, `-` or a space.
CREATE TABLE review_files (
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    path      TEXT NOT NULL,
    old_path  TEXT,
    status    TEXT NOT NULL,
    binary    INTEGER NOT NULL,
    patch     INTEGER NOT NULL REFERENCES texts,
    PRIMARY KEY (review_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX review_files_by_patch ON review_files (patch);

CREATE TRIGGER review_files_insert AFTER INSERT ON review_files BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.patch;
END;
CREATE TRIGGER review_files_update AFTER UPDATE OF patch ON review_files BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.patch;
    UPDATE texts SET uses = uses - 1 WHERE id = old.patch;
END;
CREATE TRIGGER review_files_delete AFTER DELETE ON review_files BEGIN
    UPDATE texts SET uses = uses - 1 WHERE id = old.patch;
END;

CREATE TEMP TABLE review_patches AS
SELECT d.review_id, file.key AS position, file.value ->> 'path' AS path, file.value ->> 'old_path' AS old_path,
    file.value ->> 'status' AS status, file.value ->> 'binary' AS binary,
    coalesce((
        SELECT group_concat(
            '@@ -' || (hunk.value ->> 'old_start') || ' +' || (hunk.value ->> 'new_start') || ' @@ '
            || (hunk.value ->> 'heading') || char(10) || coalesce((
                SELECT group_concat(
                    CASE line.value ->> 'kind' WHEN 'added' THEN '+' WHEN 'removed' THEN '-' ELSE ' ' END
                    || (line.value ->> 'text') || char(10), '' ORDER BY line.key)
                FROM json_each(hunk.value, '$.lines') AS line
            ), ''), '' ORDER BY hunk.key)
        FROM json_each(file.value, '$.hunks') AS hunk
    ), '') AS patch
FROM review_diffs AS d, json_each(d.files) AS file;

INSERT INTO texts (hash, text) SELECT content_hash(patch), patch FROM review_patches WHERE true ON CONFLICT DO NOTHING;
INSERT INTO review_files
SELECT review_id, position, path, old_path, status, binary, (SELECT id FROM texts WHERE hash = content_hash(p.patch))
FROM review_patches AS p;
DROP TABLE review_patches;
DROP TABLE review_diffs;

-- Which secret a fingerprint stands for, since two secrets on the same line look alike once masked.
CREATE TABLE review_secrets (
    scope       TEXT NOT NULL COLLATE NOCASE,
    -- 32 bits of a hash of the scope, the path and the unmasked lines. It is never posted or exported as a finding.
    tag         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    -- Where it was last seen.
    subject     TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (scope, tag)
) STRICT, WITHOUT ROWID;

-- Diffs shared the empty scope, and their folders were not recorded. Each decision stays with the diff it was made on.
UPDATE reviews SET scope = subject WHERE scope = '';
UPDATE review_verdicts SET scope = subject WHERE scope = '';
