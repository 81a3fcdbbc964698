CREATE TABLE changes (
    id    INTEGER PRIMARY KEY AUTOINCREMENT,
    topic TEXT NOT NULL,
    item  INTEGER
) STRICT;

CREATE TABLE leases (
    resource TEXT PRIMARY KEY,
    owner    TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- One row per setting that differs from its default. The value is JSON.
CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Unsent text and the last route, so that a window can be destroyed at any time.
CREATE TABLE drafts (
    key  TEXT PRIMARY KEY,
    text TEXT NOT NULL
) STRICT, WITHOUT ROWID;
