-- A `subject` is what was reviewed: OWNER/REPO#N, a folder, or a diff's hash. A `scope` is where dismissals
-- apply: OWNER/REPO, or the folder of a checkout without a remote.

CREATE TABLE reviews (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    kind        TEXT NOT NULL CHECK (kind IN ('pull', 'checkout', 'diff')),
    subject     TEXT NOT NULL COLLATE NOCASE,
    scope       TEXT NOT NULL COLLATE NOCASE,
    title       TEXT NOT NULL,
    head        TEXT,
    state       TEXT NOT NULL,
    -- JSON: how to run it again after the app was closed. Null if that is not the app's to do.
    resume      TEXT,
    stop        INTEGER NOT NULL DEFAULT 0,
    activity    TEXT,
    model       TEXT,
    -- JSON: skipped files, warnings and the settings that were in force.
    notes       TEXT NOT NULL DEFAULT '{}',
    usage       TEXT,
    error       TEXT,
    created_at  INTEGER NOT NULL,
    posted_at   INTEGER,
    posted_url  TEXT,
    post_error  TEXT
) STRICT;
CREATE INDEX reviews_by_subject ON reviews (subject, id);
CREATE INDEX reviews_running ON reviews (id) WHERE state = 'running';

-- Indexed by the id of each subject's latest review.
CREATE VIRTUAL TABLE review_search
USING fts5(words, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");

-- With secrets masked. Kept for recent reviews and for the inbox.
CREATE TABLE review_diffs (
    review_id INTEGER PRIMARY KEY REFERENCES reviews ON DELETE CASCADE,
    files     TEXT NOT NULL
) STRICT;

CREATE TABLE review_findings (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    review_id   INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    fingerprint TEXT NOT NULL,
    path        TEXT NOT NULL,
    level       TEXT NOT NULL,
    -- JSON: the whole finding.
    problem     TEXT NOT NULL
) STRICT;
CREATE INDEX review_findings_by_review ON review_findings (review_id, id, fingerprint, path, level);

-- What people made of a problem. It outlives the review, and may come from one that CI ran.
CREATE TABLE review_verdicts (
    scope       TEXT NOT NULL COLLATE NOCASE,
    fingerprint TEXT NOT NULL,
    -- 'posted' is a finding that went to GitHub and met no objection.
    state       TEXT NOT NULL CHECK (state IN ('open', 'posted', 'accepted', 'dismissed')),
    reason      TEXT,
    note        TEXT,
    teammate    TEXT,
    edited      TEXT,
    subject     TEXT NOT NULL,
    path        TEXT NOT NULL,
    rule        TEXT NOT NULL,
    level       TEXT NOT NULL,
    message     TEXT NOT NULL,
    decided_at  INTEGER NOT NULL,
    PRIMARY KEY (scope, fingerprint)
) STRICT;
CREATE INDEX review_verdicts_by_time ON review_verdicts (decided_at);

-- A copy of what the markers on GitHub say, for display. Posting asks GitHub itself.
CREATE TABLE review_posted (
    subject     TEXT NOT NULL COLLATE NOCASE,
    fingerprint TEXT NOT NULL,
    PRIMARY KEY (subject, fingerprint)
) STRICT, WITHOUT ROWID;

-- Replies already counted, so that undoing such a dismissal sticks too.
CREATE TABLE review_replies (
    subject    TEXT NOT NULL COLLATE NOCASE,
    comment_id INTEGER NOT NULL,
    PRIMARY KEY (subject, comment_id)
) STRICT, WITHOUT ROWID;

-- The model's findings for one file, or one part of a large one, under a hash of what it was asked.
CREATE TABLE review_cache (
    key      TEXT PRIMARY KEY,
    claims   TEXT NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;
CREATE INDEX review_cache_by_time ON review_cache (saved_at);

-- Spending is kept apart, so that deleting a review does not change a month's bill.
CREATE TABLE review_months (
    month   TEXT PRIMARY KEY,
    reviews INTEGER NOT NULL,
    usage   TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE review_pulls (
    subject    TEXT PRIMARY KEY COLLATE NOCASE,
    -- JSON: title, author, head, size.
    facts      TEXT NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX review_pulls_by_time ON review_pulls (updated_at);

CREATE TABLE review_inbox (
    subject TEXT NOT NULL COLLATE NOCASE REFERENCES review_pulls,
    section TEXT NOT NULL,
    PRIMARY KEY (subject, section)
) STRICT, WITHOUT ROWID;

CREATE TABLE review_sections (
    section    TEXT PRIMARY KEY,
    fetched_at INTEGER,
    problems   TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE review_repos (
    repo     TEXT PRIMARY KEY COLLATE NOCASE,
    settings TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE review_batches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    starter    TEXT NOT NULL,
    state      TEXT NOT NULL,
    stop       INTEGER NOT NULL DEFAULT 0,
    request    TEXT NOT NULL,
    -- JSON: the pull requests, each with what became of it, and what could not be listed.
    progress   TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- When each recurring chore last ran.
CREATE TABLE review_chores (
    name   TEXT PRIMARY KEY,
    ran_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
