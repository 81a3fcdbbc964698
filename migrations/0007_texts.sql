-- A long text, stored once. Triggers on the tables that refer to it keep `uses`.
CREATE TABLE texts (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    uses INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL
) STRICT;

CREATE TRIGGER texts_unused AFTER UPDATE OF uses ON texts WHEN new.uses = 0 BEGIN
    DELETE FROM texts WHERE id = new.id;
END;
