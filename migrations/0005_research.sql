CREATE TABLE research_tasks (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- What its owner claims. Made up before the row, so that a new task is never seen without an owner.
    lease      TEXT NOT NULL,
    goal       TEXT NOT NULL,
    options    TEXT NOT NULL,
    pinned     INTEGER NOT NULL DEFAULT 0,
    -- These three repeat what the newest version says, so that a list reads no report.
    version    INTEGER NOT NULL DEFAULT 1,
    status     TEXT NOT NULL DEFAULT 'running',
    summary    TEXT NOT NULL DEFAULT '',
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    deleted_at INTEGER
) STRICT;
CREATE INDEX research_tasks_listed ON research_tasks (pinned, id) WHERE deleted_at IS NULL;
CREATE INDEX research_tasks_updated ON research_tasks (updated_at) WHERE deleted_at IS NULL;

CREATE TABLE research_tags (
    task_id INTEGER NOT NULL REFERENCES research_tasks ON DELETE CASCADE,
    tag     TEXT NOT NULL COLLATE NOCASE,
    PRIMARY KEY (task_id, tag)
) STRICT, WITHOUT ROWID;

-- The rowid is the task's id.
CREATE VIRTUAL TABLE research_search
USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");

CREATE TABLE research_versions (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id        INTEGER NOT NULL REFERENCES research_tasks ON DELETE CASCADE,
    number         INTEGER NOT NULL,
    kind           TEXT NOT NULL,
    parent         INTEGER,
    status         TEXT NOT NULL,
    awaiting_plan  INTEGER NOT NULL DEFAULT 0,
    stop_requested INTEGER NOT NULL DEFAULT 0,
    discarded      INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL,
    finished_at    INTEGER,
    -- JSON from here to the body. The brief is the run's frozen date and settings.
    error          TEXT,
    brief          TEXT NOT NULL,
    plan           TEXT,
    skipped        TEXT NOT NULL DEFAULT '[]',
    critique       TEXT NOT NULL DEFAULT '[]',
    judgements     TEXT,
    body           TEXT,
    UNIQUE (task_id, number)
) STRICT;

-- The output of each finished step, kept until the version is done.
CREATE TABLE research_steps (
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    key        TEXT NOT NULL,
    output     TEXT NOT NULL,
    PRIMARY KEY (version_id, key)
) STRICT;

-- A phase (branch 0) or one of its branches.
CREATE TABLE research_work (
    version_id    INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    phase         TEXT NOT NULL,
    branch        INTEGER NOT NULL,
    question      TEXT NOT NULL DEFAULT '',
    state         TEXT NOT NULL DEFAULT 'pending',
    activity      TEXT,
    quotes        INTEGER NOT NULL DEFAULT 0,
    elapsed_ms    INTEGER NOT NULL DEFAULT 0,
    running_since INTEGER,
    error         TEXT,
    PRIMARY KEY (version_id, phase, branch)
) STRICT, WITHOUT ROWID;

-- One row for each model call. Calls about a finished report have no phase.
CREATE TABLE research_spending (
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    phase      TEXT,
    branch     INTEGER NOT NULL,
    usage      TEXT NOT NULL
) STRICT;
CREATE INDEX research_spending_version ON research_spending (version_id);

CREATE TABLE research_events (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    at         INTEGER NOT NULL,
    phase      TEXT,
    branch     INTEGER NOT NULL,
    -- Set when the event stands for one call of a tool.
    tool       TEXT,
    what       TEXT NOT NULL
) STRICT;
CREATE INDEX research_events_version ON research_events (version_id);

CREATE TABLE research_approvals (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    version_id  INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    command     TEXT NOT NULL,
    description TEXT NOT NULL,
    choices     TEXT NOT NULL,
    choice      TEXT
) STRICT;
CREATE INDEX research_approvals_version ON research_approvals (version_id);

-- The text being written, in batches. A new epoch replaces the text; `start` is a byte offset in it.
CREATE TABLE research_text (
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    start      INTEGER NOT NULL,
    epoch      INTEGER NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (version_id, start)
) STRICT;

-- Every page and file that a task has read. The text comes last, so that listing sources does not load it.
CREATE TABLE research_sources (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id      INTEGER NOT NULL REFERENCES research_tasks ON DELETE CASCADE,
    url          TEXT NOT NULL,
    text_hash    TEXT NOT NULL,
    -- Differs from `url` after a redirect.
    asked_url    TEXT NOT NULL,
    title        TEXT NOT NULL,
    origin       TEXT NOT NULL,
    snippet_only INTEGER NOT NULL,
    published    TEXT,
    read_at      INTEGER NOT NULL,
    page_starts  TEXT NOT NULL,
    text         TEXT NOT NULL,
    UNIQUE (task_id, url, text_hash)
) STRICT;

CREATE TABLE research_evidence (
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    number     INTEGER NOT NULL,
    source_id  INTEGER NOT NULL REFERENCES research_sources ON DELETE CASCADE,
    start      INTEGER NOT NULL,
    page       INTEGER,
    chosen_by  TEXT NOT NULL,
    question   TEXT NOT NULL,
    quote      TEXT NOT NULL,
    PRIMARY KEY (version_id, number)
) STRICT;
CREATE INDEX research_evidence_source ON research_evidence (source_id);

CREATE TABLE research_answers (
    id         INTEGER PRIMARY KEY,
    version_id INTEGER NOT NULL REFERENCES research_versions ON DELETE CASCADE,
    asked_at   INTEGER NOT NULL,
    question   TEXT NOT NULL,
    digest     INTEGER NOT NULL,
    usage      TEXT NOT NULL,
    markdown   TEXT NOT NULL
) STRICT;
CREATE INDEX research_answers_version ON research_answers (version_id);

-- The knowledge base: the evidence of each task's finished versions.
CREATE TABLE research_findings (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL REFERENCES research_sources ON DELETE CASCADE,
    start     INTEGER NOT NULL,
    quote     TEXT NOT NULL,
    UNIQUE (source_id, start)
) STRICT;

-- The rowid is the finding's id.
CREATE VIRTUAL TABLE research_finding_search
USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");

-- Unit vectors as little-endian 32-bit floats, so the dimension is a quarter of the length.
CREATE TABLE research_vectors (
    finding_id INTEGER PRIMARY KEY REFERENCES research_findings ON DELETE CASCADE,
    model      TEXT NOT NULL,
    vector     BLOB NOT NULL
) STRICT;

CREATE TRIGGER research_task_unindexed AFTER DELETE ON research_tasks BEGIN
    DELETE FROM research_search WHERE rowid = old.id;
END;
CREATE TRIGGER research_finding_unindexed AFTER DELETE ON research_findings BEGIN
    DELETE FROM research_finding_search WHERE rowid = old.id;
END;
