-- The clock's time when the reminder last fired. One in the future shows that the clock has been set back.
ALTER TABLE memos ADD COLUMN fired_at INTEGER;
CREATE INDEX memos_fired ON memos (fired_at) WHERE fired_at IS NOT NULL;

-- JSON: the memo as the change left it. Null in rows from before this column.
ALTER TABLE memo_undo ADD COLUMN changed TEXT;

UPDATE deliveries SET error = json_set(error, '$.params.scopes', 'im:message:send_as_bot')
WHERE error ->> 'code' = 'feishu.no_scope';
