-- Reviews on GitHub's webhooks.

-- A hash of the id of each recent delivery that queued a job. The empty id stands for all others.
CREATE TABLE review_deliveries (
    id          TEXT PRIMARY KEY,
    received_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX review_deliveries_by_time ON review_deliveries (received_at);

-- Kept apart from the reviews, so that deleting one does not lift the day's cap.
CREATE TABLE review_webhook_days (
    day    TEXT PRIMARY KEY,
    tokens INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- The App's latest check run on each pull request.
CREATE TABLE review_check_runs (
    subject TEXT PRIMARY KEY COLLATE NOCASE,
    id      INTEGER NOT NULL,
    head    TEXT NOT NULL,
    -- Its conclusion and title. Null while it is in progress, and empty once it was cancelled.
    said    TEXT
) STRICT, WITHOUT ROWID;

-- The one link that may create an App.
CREATE TABLE review_app_setup (
    state_hash   TEXT PRIMARY KEY,
    address      TEXT NOT NULL,
    organization TEXT,
    ends_at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
