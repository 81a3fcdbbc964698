-- The user's name for a task. Without one it goes by its goal, and its reports by their own headings.
ALTER TABLE research_tasks ADD COLUMN title TEXT;
CREATE INDEX research_tasks_titled ON research_tasks (id, title) WHERE title IS NOT NULL;

-- JSON: the ranges of stored pages that an answer cites beyond its version's evidence.
ALTER TABLE research_answers ADD COLUMN passages TEXT NOT NULL DEFAULT '[]';
