-- One row for each message on each channel.
CREATE TABLE deliveries (
    id                 INTEGER PRIMARY KEY AUTOINCREMENT,
    key                TEXT NOT NULL,
    channel            TEXT NOT NULL CHECK (channel IN ('native', 'feishu')),
    subject            TEXT NOT NULL,
    due                INTEGER NOT NULL,
    title              TEXT NOT NULL,
    body               TEXT NOT NULL,
    route              TEXT NOT NULL,
    actionable         INTEGER NOT NULL,
    only_in_background INTEGER NOT NULL,
    state              TEXT NOT NULL DEFAULT 'waiting'
                       CHECK (state IN ('waiting', 'retrying', 'sent', 'failed', 'skipped')),
    -- Null once there is nothing more to try.
    next_try           INTEGER,
    last_try           INTEGER,
    attempts           INTEGER NOT NULL DEFAULT 0,
    -- The attempts that may have arrived although they seemed to fail.
    doubts             INTEGER NOT NULL DEFAULT 0,
    late               INTEGER NOT NULL DEFAULT 0,
    error              TEXT,
    -- A 32-bit mark of the set-up that failed, so that another set-up tries again.
    setup              INTEGER,
    UNIQUE (key, channel)
) STRICT;

CREATE INDEX deliveries_open ON deliveries (channel, next_try) WHERE next_try IS NOT NULL;
CREATE INDEX deliveries_closed ON deliveries (last_try) WHERE next_try IS NULL;
CREATE INDEX deliveries_failed ON deliveries (channel, last_try) WHERE state = 'failed';
CREATE INDEX deliveries_by_subject ON deliveries (subject);
