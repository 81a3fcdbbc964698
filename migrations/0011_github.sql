-- What lets a batch ask GitHub only for what has changed. These hold ETags, times, commits and hashes, and no
-- text of a pull request.

-- At most one row for each pull request, written together with its facts.
CREATE TABLE review_pull_versions (
    subject TEXT PRIMARY KEY COLLATE NOCASE REFERENCES review_pulls ON DELETE CASCADE,
    -- Null if the server gave none.
    etag    TEXT,
    -- Changes with every push, review and line comment.
    version TEXT NOT NULL,
    -- JSON: which heads had a review of ours when the reviews were last read, and at which version that was.
    history TEXT
) STRICT, WITHOUT ROWID;

-- The open pull requests of a repository that has fewer than a hundred.
CREATE TABLE review_repo_lists (
    repo  TEXT PRIMARY KEY COLLATE NOCASE,
    etag  TEXT NOT NULL,
    -- JSON: the number, head and time of change of each.
    pulls TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Three refusals are now worded with GitHub's message or with advice. Stored ones get what they lack.
UPDATE reviews SET
    error = replace(replace(replace(error,
        '"github.needs_permission","params":{', '"github.needs_permission","params":{"message":"Forbidden",'),
        '"github.single_sign_on","params":{', '"github.single_sign_on","params":{"message":"Forbidden",'),
        '"github.forbidden","params":{', '"github.forbidden","params":{"advice":null,'),
    post_error = replace(replace(replace(post_error,
        '"github.needs_permission","params":{', '"github.needs_permission","params":{"message":"Forbidden",'),
        '"github.single_sign_on","params":{', '"github.single_sign_on","params":{"message":"Forbidden",'),
        '"github.forbidden","params":{', '"github.forbidden","params":{"advice":null,'),
    notes = replace(replace(replace(notes,
        '"github.needs_permission","params":{', '"github.needs_permission","params":{"message":"Forbidden",'),
        '"github.single_sign_on","params":{', '"github.single_sign_on","params":{"message":"Forbidden",'),
        '"github.forbidden","params":{', '"github.forbidden","params":{"advice":null,')
WHERE concat(error, post_error, notes) LIKE '%"github.%';
UPDATE review_sections SET
    problems = replace(replace(replace(problems,
        '"github.needs_permission","params":{', '"github.needs_permission","params":{"message":"Forbidden",'),
        '"github.single_sign_on","params":{', '"github.single_sign_on","params":{"message":"Forbidden",'),
        '"github.forbidden","params":{', '"github.forbidden","params":{"advice":null,');
