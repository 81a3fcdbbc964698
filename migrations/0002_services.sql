-- Recent search results, so that asking again spends no quota.
CREATE TABLE search_cache (
    -- A digest of the provider, its address and the query.
    key BLOB PRIMARY KEY,
    hits TEXT NOT NULL,
    saved_at INTEGER NOT NULL
) STRICT;

CREATE INDEX search_cache_by_age ON search_cache (saved_at);
