-- JSON: how a repeat's latest occurrences went.
ALTER TABLE memos ADD COLUMN history TEXT;

-- Where the agenda lists a memo that does not repeat: at its event, or at a snooze that goes past it.
ALTER TABLE memos ADD COLUMN once_at INTEGER GENERATED ALWAYS AS (
    CASE WHEN reminder ->> '$.schedule.repeat' IS NULL
        THEN max(listed_at, coalesce(reminder ->> '$.schedule.instant', listed_at)) END
) VIRTUAL;
CREATE INDEX memos_agenda ON memos (once_at) WHERE state = 'pending' AND once_at IS NOT NULL;

-- The #tags in each memo's text. `pending` is kept by the trigger, so that counting reads only this table.
CREATE TABLE memo_tags (
    tag     TEXT NOT NULL,
    memo    INTEGER NOT NULL REFERENCES memos ON DELETE CASCADE,
    pending INTEGER NOT NULL,
    PRIMARY KEY (tag, memo)
) STRICT, WITHOUT ROWID;
CREATE INDEX memo_tags_by_memo ON memo_tags (memo);

CREATE TRIGGER memo_tags_follow AFTER UPDATE ON memos WHEN old.state != new.state BEGIN
    UPDATE memo_tags SET pending = new.state = 'pending' WHERE memo = new.id;
END;

INSERT INTO memo_tags
SELECT tag.value, memos.id, memos.state = 'pending' FROM memos, json_each(hashtags(memos.content)) AS tag;

-- The first of the steps that one action on several memos made. They are taken back together.
ALTER TABLE memo_undo ADD COLUMN batch INTEGER;
