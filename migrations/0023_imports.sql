-- Each import that has not been undone.
CREATE TABLE memo_imports (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    file     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    -- How many memos it set out to save, and how many it has.
    planned  INTEGER NOT NULL,
    imported INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The memos that undoing an import removes.
CREATE TABLE memo_imported (
    memo   INTEGER PRIMARY KEY REFERENCES memos ON DELETE CASCADE,
    import INTEGER NOT NULL
) STRICT;

CREATE INDEX memo_imported_by_import ON memo_imported (import);

-- Each change by the user is kept for undoing, and makes the memo their own.
CREATE TRIGGER memo_adopted AFTER INSERT ON memo_undo BEGIN
    DELETE FROM memo_imported WHERE memo = new.memo;
END;
