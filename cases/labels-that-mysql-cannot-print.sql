-- MySQL prints an emoji in an ENUM or SET label as a question mark. Such a label still arrives intact, also when no row has it
-- until the job streams, and beside labels whose question marks are real.

-- before
CREATE TABLE reactions (id INT PRIMARY KEY, kind ENUM('👍', '👎', '🎉', 'Why?') NOT NULL, moods SET('😀 glad', '😢 sad', 'who?'));
CREATE TABLE unused (kind ENUM('a', '🍎', '🍐'));
INSERT INTO reactions VALUES (1, '👍', '😀 glad'), (2, 'Why?', 'who?');

-- live
INSERT INTO reactions VALUES (3, 'Why?', '');
INSERT INTO reactions VALUES (4, '🎉', '😢 sad,who?');
UPDATE reactions SET kind = '👎' WHERE id = 1;
INSERT INTO unused VALUES ('a'), ('🍐');
