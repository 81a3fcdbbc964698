-- Why a finding is not shown, if it is not: 'refuted', 'capped', 'late' or 'unplaced'. The cap for a file is not
-- stored, since it moves with each dismissal.
ALTER TABLE review_findings ADD COLUMN filtered TEXT;
-- The model's own words for a refutation.
ALTER TABLE review_findings ADD COLUMN reason TEXT;
-- The user wants it shown, whatever filtered it.
ALTER TABLE review_findings ADD COLUMN restored INTEGER NOT NULL DEFAULT 0;
-- An earlier review found it, and nothing has been seen to fix it.
ALTER TABLE review_findings ADD COLUMN carried INTEGER NOT NULL DEFAULT 0;

DROP INDEX review_findings_by_review;
CREATE INDEX review_findings_by_review ON review_findings (review_id, id, fingerprint, path, level, filtered, restored);

-- These answers were kept by a file's diff alone. Each is now kept by its whole prompt.
DELETE FROM review_cache;
