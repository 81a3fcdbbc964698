-- Long and recurring work. The owner of a running job holds the lease `kind:key`.
CREATE TABLE jobs (
    kind     TEXT NOT NULL,
    key      TEXT NOT NULL,
    -- The row of a job that is done is kept only if it recurs.
    state    TEXT NOT NULL CHECK (state IN ('queued', 'running', 'interrupted', 'done', 'failed')),
    -- What its changes are reported as in the change feed.
    topic    TEXT,
    item     INTEGER,
    -- JSON for the kind's handler. Null if the job is not the app's to take up, or may not be stored.
    request  TEXT,
    -- Set while it waits for a runner: for its first try, a retry, or another run after the present one.
    run_at   INTEGER,
    attempts INTEGER NOT NULL DEFAULT 0,
    stop     INTEGER NOT NULL DEFAULT 0,
    progress TEXT,
    error    TEXT,
    -- For recurring work: when the last run that succeeded began.
    done_at  INTEGER,
    UNIQUE (kind, key)
) STRICT;

-- A migration has the folder to itself, so whatever is stored as running was interrupted.
INSERT INTO jobs (kind, key, state, topic, item, request, stop)
SELECT 'research', substr(t.lease, length('research:') + 1), 'interrupted', 'research', t.id, t.id, v.stop_requested
FROM research_tasks t JOIN research_versions v ON v.task_id = t.id AND v.number = t.version
WHERE t.status = 'running' AND t.deleted_at IS NULL;
ALTER TABLE research_versions DROP COLUMN stop_requested;

REPLACE INTO jobs (kind, key, state, topic, item, request)
SELECT 'review', lower(subject), 'interrupted', 'review', id, resume
FROM reviews WHERE state = 'running' AND resume IS NOT NULL ORDER BY id;
ALTER TABLE reviews DROP COLUMN resume;
ALTER TABLE reviews DROP COLUMN stop;
ALTER TABLE reviews DROP COLUMN activity;

REPLACE INTO jobs (kind, key, state, topic, request, stop)
SELECT 'review-batch', '', 'interrupted', 'review', request, stop
FROM review_batches WHERE state = 'running' AND starter != 'command' ORDER BY id;
ALTER TABLE review_batches DROP COLUMN stop;
ALTER TABLE review_batches DROP COLUMN request;

INSERT INTO jobs (kind, key, state, done_at) SELECT 'review-' || name, '', 'done', ran_at FROM review_chores;
DROP TABLE review_chores;
