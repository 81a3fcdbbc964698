-- A page's text moves to `texts`.
INSERT OR IGNORE INTO texts (hash, text) SELECT content_hash(text), text FROM research_sources;
ALTER TABLE research_sources ADD COLUMN text_id INTEGER REFERENCES texts;
CREATE INDEX research_sources_text ON research_sources (text_id);
CREATE TRIGGER research_source_added AFTER INSERT ON research_sources BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.text_id;
END;
CREATE TRIGGER research_source_changed AFTER UPDATE OF text_id ON research_sources BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.text_id;
    UPDATE texts SET uses = uses - 1 WHERE id = old.text_id;
END;
CREATE TRIGGER research_source_deleted AFTER DELETE ON research_sources BEGIN
    UPDATE texts SET uses = uses - 1 WHERE id = old.text_id;
END;
UPDATE research_sources SET text_id = (SELECT id FROM texts WHERE hash = content_hash(research_sources.text));
ALTER TABLE research_sources DROP COLUMN text;

-- Evidence is a range of its page, in bytes. Its row belongs to the version that found it, and every version that
-- was made from that one has it too.
CREATE TABLE research_evidence_ranges (
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    source_id  INTEGER NOT NULL REFERENCES research_sources ON DELETE CASCADE,
    start      INTEGER NOT NULL,
    length     INTEGER NOT NULL,
    page       INTEGER,
    chosen_by  TEXT NOT NULL,
    question   TEXT NOT NULL,
    PRIMARY KEY (version_id, number)
) STRICT, WITHOUT ROWID;
INSERT INTO research_evidence_ranges
SELECT version_id, e.number, source_id, start, length(CAST(quote AS BLOB)), page, chosen_by, question
FROM research_evidence e JOIN research_versions v ON v.id = e.version_id
WHERE NOT EXISTS (
    SELECT 1 FROM research_versions p JOIN research_evidence inherited ON inherited.version_id = p.id
    WHERE p.task_id = v.task_id AND p.number = v.parent AND inherited.number = e.number
);
DROP TABLE research_evidence;
ALTER TABLE research_evidence_ranges RENAME TO research_evidence;
CREATE INDEX research_evidence_source ON research_evidence (source_id);

-- A finding keeps its words, so that a recall loads no page. Tasks that found the same words share them.
INSERT OR IGNORE INTO texts (hash, text) SELECT content_hash(quote), quote FROM research_findings;
ALTER TABLE research_findings ADD COLUMN quote_id INTEGER REFERENCES texts;
CREATE INDEX research_findings_quote ON research_findings (quote_id);
CREATE TRIGGER research_finding_added AFTER INSERT ON research_findings BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.quote_id;
END;
CREATE TRIGGER research_finding_changed AFTER UPDATE OF quote_id ON research_findings BEGIN
    UPDATE texts SET uses = uses + 1 WHERE id = new.quote_id;
    UPDATE texts SET uses = uses - 1 WHERE id = old.quote_id;
END;
CREATE TRIGGER research_finding_deleted AFTER DELETE ON research_findings BEGIN
    UPDATE texts SET uses = uses - 1 WHERE id = old.quote_id;
END;
UPDATE research_findings SET quote_id = (SELECT id FROM texts WHERE hash = content_hash(quote));
ALTER TABLE research_findings DROP COLUMN quote;

-- Unit vectors as little-endian 32-bit floats, so the dimension is a quarter of the length.
CREATE TABLE research_quote_vectors (
    quote_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    model    TEXT NOT NULL,
    vector   BLOB NOT NULL
) STRICT;
REPLACE INTO research_quote_vectors
SELECT quote_id, model, vector FROM research_vectors JOIN research_findings f ON f.id = finding_id ORDER BY f.id;
DROP TABLE research_vectors;
ALTER TABLE research_quote_vectors RENAME TO research_vectors;

-- Sources that the moderation of an endpoint refuses. `endpoint` is a hash of its address.
CREATE TABLE research_refusals (
    source_id INTEGER NOT NULL REFERENCES research_sources ON DELETE CASCADE,
    endpoint  TEXT NOT NULL,
    warning   TEXT NOT NULL,
    PRIMARY KEY (source_id, endpoint)
) STRICT, WITHOUT ROWID;
