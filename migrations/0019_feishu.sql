-- Reminder cards that the outbox has sent, until their feature takes them over.
CREATE TABLE delivered_cards (
    message TEXT PRIMARY KEY,
    item    TEXT NOT NULL,
    due     INTEGER NOT NULL
) STRICT;

-- One row of JSON: the owner's chat, how far it has been read, a pairing code, and how each step last went.
CREATE TABLE feishu_state (
    id    INTEGER PRIMARY KEY CHECK (id = 1),
    state TEXT NOT NULL
) STRICT;

-- The ids of the owner's messages that have been dealt with. Feishu may push or list one again.
CREATE TABLE feishu_messages (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The cards in the chat, and those still to be sent.
CREATE TABLE feishu_cards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- JSON: what it shows.
    about      TEXT NOT NULL,
    memo       INTEGER,
    reply_to   TEXT,
    created_at INTEGER NOT NULL,
    -- Null until it is sent.
    message    TEXT,
    -- A hash of what the chat shows.
    shown      TEXT,
    -- Counts the changes that the chat may lack.
    stale      INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE INDEX feishu_cards_by_memo ON feishu_cards (memo);
CREATE INDEX feishu_cards_stale ON feishu_cards (id) WHERE stale > 0;

CREATE TRIGGER feishu_card_outdated AFTER UPDATE ON memos BEGIN
    UPDATE feishu_cards SET stale = stale + 1 WHERE memo = new.id;
END;

CREATE TRIGGER feishu_card_orphaned AFTER DELETE ON memos BEGIN
    UPDATE feishu_cards SET stale = stale + 1 WHERE memo = old.id;
END;

-- One Feishu task for each mirrored firing. A row outlives its memo, until the task is removed too.
CREATE TABLE feishu_tasks (
    memo       INTEGER NOT NULL,
    fires_at   INTEGER NOT NULL,
    event_at   INTEGER NOT NULL,
    summary    TEXT NOT NULL,
    -- Keeps a repeated request from making a second task.
    token      TEXT NOT NULL UNIQUE,
    -- Null until the task exists.
    guid       TEXT,
    -- Feishu refused the task or the user deleted it, so it will not ring.
    is_gone    INTEGER NOT NULL DEFAULT 0,
    checked_at INTEGER NOT NULL,
    PRIMARY KEY (memo, fires_at, event_at)
) STRICT;
