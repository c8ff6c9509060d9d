-- SET NULL, a table that cascades into itself and a composite key all reach the target. With the checks off, nothing cascades.

-- before
CREATE TABLE teams (org INT, no INT, PRIMARY KEY (org, no));
CREATE TABLE members (id INT PRIMARY KEY, org INT, team INT,
  FOREIGN KEY (org, team) REFERENCES teams (org, no) ON DELETE SET NULL ON UPDATE CASCADE);
CREATE TABLE comments (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES comments (id) ON DELETE CASCADE);
INSERT INTO teams VALUES (1, 1), (1, 2), (2, 1), (2, 2);
INSERT INTO members VALUES (1, 1, 1), (2, 1, 2), (3, 2, 1), (4, 2, 2), (5, NULL, 1);
INSERT INTO comments VALUES (1, NULL), (2, 1), (3, 2), (4, NULL), (5, 4);

-- live
DELETE FROM teams WHERE org = 1 AND no = 1;
UPDATE teams SET no = 7 WHERE org = 1 AND no = 2;
DELETE FROM comments WHERE id = 1;
SET foreign_key_checks = 0;
DELETE FROM teams WHERE org = 2 AND no = 1;
SET foreign_key_checks = 1;
CREATE TABLE badges (id INT PRIMARY KEY, member INT);
INSERT INTO badges VALUES (1, 4), (2, 2);
ALTER TABLE badges ADD FOREIGN KEY (member) REFERENCES members (id) ON DELETE CASCADE;
DELETE FROM members WHERE id = 4;
