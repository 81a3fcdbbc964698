-- The default shortcut has changed, and a setting that was at its default has no row. So a database that was
-- in use gets the key that its user knows. A new one is still at version 0 here.
INSERT OR IGNORE INTO settings (key, value)
SELECT 'general.shortcut', '"CmdOrCtrl+Shift+Space"' FROM pragma_user_version WHERE user_version > 0;
