-- Paired devices. A token, a pairing code and a browser's cookie are each stored as their SHA-256.
CREATE TABLE devices (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL,
    created_at   INTEGER NOT NULL,
    last_used_at INTEGER,
    token_hash   BLOB UNIQUE,
    cookie_hash  BLOB UNIQUE,
    -- Both are null once a browser has traded the code for its cookie.
    code_hash    BLOB UNIQUE,
    code_ends_at INTEGER
) STRICT;

-- A draft that another device typed over. It becomes the draft again once that one is sent.
CREATE TABLE covered_drafts (
    id   INTEGER PRIMARY KEY,
    key  TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;
