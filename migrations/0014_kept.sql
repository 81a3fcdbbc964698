-- How the interface was left: the screen, selections, tabs, panes and scroll positions. The value is JSON that
-- only the interface reads. A row that is written again gets a new id, so the lowest ids are the least recent.
CREATE TABLE kept (
    id    INTEGER PRIMARY KEY,
    key   TEXT NOT NULL UNIQUE,
    value TEXT NOT NULL
) STRICT;
