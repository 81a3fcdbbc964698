-- What a person adds to a review. All text in these tables has had secrets masked.

-- The user's comments that GitHub does not have yet. They outlive the review that they were written in.
CREATE TABLE review_comments (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    subject    TEXT NOT NULL COLLATE NOCASE,
    review_id  INTEGER NOT NULL,
    head       TEXT,
    -- JSON: the path, side and lines.
    place      TEXT NOT NULL,
    -- Those lines, by which the place is found again in a later diff.
    code       TEXT NOT NULL,
    body       TEXT NOT NULL,
    discarded  INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX review_comments_by_subject ON review_comments (subject);

CREATE TABLE review_viewed (
    subject TEXT NOT NULL COLLATE NOCASE,
    path    TEXT NOT NULL,
    -- A hash of the lines that its diff added and removed.
    edits   TEXT NOT NULL,
    PRIMARY KEY (subject, path)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER reviews_delete_the_last AFTER DELETE ON reviews
WHEN NOT EXISTS (SELECT 1 FROM reviews WHERE subject = old.subject) BEGIN
    DELETE FROM review_comments WHERE subject = old.subject;
    DELETE FROM review_viewed WHERE subject = old.subject;
END;

-- The last head that the user posted a review of.
CREATE TABLE review_signoffs (
    subject     TEXT PRIMARY KEY COLLATE NOCASE,
    head        TEXT NOT NULL,
    posted_at   INTEGER NOT NULL,
    -- When they last posted a verdict, message or comment of their own.
    answered_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE review_answers (
    id        INTEGER PRIMARY KEY,
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    -- JSON: the lines or finding, the user's question and the model's answer.
    answer    TEXT NOT NULL
) STRICT;
CREATE INDEX review_answers_by_review ON review_answers (review_id);

-- Suggestions that were written into a checkout, with what undoes each.
CREATE TABLE review_applied (
    finding_id INTEGER PRIMARY KEY REFERENCES review_findings ON DELETE CASCADE,
    line       INTEGER NOT NULL,
    replaced   TEXT NOT NULL,
    -- How many lines longer it made the file.
    growth     INTEGER NOT NULL
) STRICT;

-- A later review saw the problem fixed. This counts as accepting it, which having been posted does not.
ALTER TABLE review_verdicts ADD COLUMN fixed INTEGER NOT NULL DEFAULT 0;
