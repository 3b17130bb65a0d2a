-- The right that a decision needed, and so that undoing it needs.
ALTER TABLE decisions ADD COLUMN needs TEXT DEFAULT 'curate';
