CREATE TABLE memos (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    content       TEXT NOT NULL,
    category      TEXT NOT NULL CHECK (category IN ('work', 'life', 'idea', 'learning', 'bookmark')),
    created_at    INTEGER NOT NULL,
    done_at       INTEGER,
    trashed_at    INTEGER,
    -- JSON: the report or pull request that the memo was made from.
    link          TEXT,
    -- When the user chose the category. The classifier learns from these rows.
    corrected_at  INTEGER,
    -- Whether the user chose the reminder, which the model then leaves alone.
    timed_by_user INTEGER NOT NULL,
    awaits_model  INTEGER NOT NULL,
    -- JSON: what the model changed or said, or why it failed.
    refinement    TEXT,
    -- JSON: the schedule and how far it has run.
    reminder      TEXT,

    -- The rest is derived from the above, for the indexes.
    repeats       INTEGER NOT NULL,
    -- When something next fires.
    wake_at       INTEGER,
    -- The occurrence that has fired and is not handled.
    due_at        INTEGER,
    -- The time under which lists show the memo.
    listed_at     INTEGER,
    state         TEXT NOT NULL GENERATED ALWAYS AS (
        CASE WHEN trashed_at IS NOT NULL THEN 'trash' WHEN done_at IS NOT NULL THEN 'done' ELSE 'pending' END
    ) STORED,
    closed_at     INTEGER GENERATED ALWAYS AS (coalesce(trashed_at, done_at)) STORED
) STRICT;

CREATE INDEX memos_by_state ON memos (state);
CREATE INDEX memos_by_category ON memos (state, category);
CREATE INDEX memos_by_creation ON memos (state, created_at);
CREATE INDEX memos_by_time ON memos (state, listed_at) WHERE listed_at IS NOT NULL;
CREATE INDEX memos_by_closing ON memos (state, closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX memos_repeating ON memos (state, listed_at) WHERE repeats;
CREATE INDEX memos_waking ON memos (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX memos_due ON memos (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX memos_corrected ON memos (corrected_at) WHERE corrected_at IS NOT NULL;
CREATE INDEX memos_awaiting_model ON memos (id) WHERE awaits_model;

CREATE VIRTUAL TABLE memo_search USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");

-- Kept by triggers, so that the sidebar's counts take no longer as memos pile up.
CREATE TABLE memo_counts (
    state    TEXT NOT NULL,
    category TEXT NOT NULL,
    count    INTEGER NOT NULL,
    PRIMARY KEY (state, category)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER memo_added AFTER INSERT ON memos BEGIN
    INSERT INTO memo_counts VALUES (new.state, new.category, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER memo_moved AFTER UPDATE ON memos WHEN old.state != new.state OR old.category != new.category BEGIN
    UPDATE memo_counts SET count = count - 1 WHERE state = old.state AND category = old.category;
    INSERT INTO memo_counts VALUES (new.state, new.category, 1) ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER memo_removed AFTER DELETE ON memos BEGIN
    UPDATE memo_counts SET count = count - 1 WHERE state = old.state AND category = old.category;
END;

-- Each memo as it was before one of the user's latest changes.
CREATE TABLE memo_undo (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    memo   INTEGER NOT NULL REFERENCES memos ON DELETE CASCADE,
    record TEXT NOT NULL
) STRICT;

CREATE INDEX memo_undo_by_memo ON memo_undo (memo);
