-- When the address last gave this text, which tells the present one if a page has changed back.
ALTER TABLE research_sources ADD COLUMN seen_at INTEGER NOT NULL DEFAULT 0;
-- JSON: the links by which a page points to its own sources.
ALTER TABLE research_sources ADD COLUMN links TEXT NOT NULL DEFAULT '[]';
-- For a file: a hash of its address, bytes and encoding, and as JSON what was not read of it. It is parsed only once.
ALTER TABLE research_sources ADD COLUMN file_hash TEXT;
ALTER TABLE research_sources ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';
CREATE INDEX research_sources_file ON research_sources (file_hash) WHERE file_hash IS NOT NULL;

-- The passages of a long file and their words. `format` names the code that wrote them.
CREATE TABLE research_passages (
    text_id  INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    format   TEXT NOT NULL,
    passages BLOB NOT NULL
) STRICT;

-- Set for a re-run, which inherits no evidence: it copies what still stands, and numbers the rest after this.
ALTER TABLE research_versions ADD COLUMN numbered_after INTEGER;

CREATE TABLE research_schedules (
    task_id     INTEGER PRIMARY KEY REFERENCES research_tasks ON DELETE CASCADE,
    words       TEXT NOT NULL,
    -- JSON: what the time grammar made of the words.
    rule        TEXT NOT NULL,
    last_run_at INTEGER
) STRICT;
