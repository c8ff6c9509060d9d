-- Cascades end right from a REPLACE, from a unique key that changes only in case, into a table with no key, and inside XA.
-- They follow a parent that is renamed, and stop when the constraint is dropped or its rule changes.

-- before
CREATE TABLE parents (id INT PRIMARY KEY, code VARCHAR(5) NOT NULL UNIQUE);
CREATE TABLE by_id (id INT PRIMARY KEY, parent INT, CONSTRAINT owned FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE);
CREATE TABLE by_code (code VARCHAR(5), n INT, FOREIGN KEY (code) REFERENCES parents (code) ON DELETE SET NULL ON UPDATE CASCADE);
CREATE TABLE in_key (parent INT, line INT, PRIMARY KEY (parent, line),
  FOREIGN KEY (parent) REFERENCES parents (id) ON DELETE CASCADE ON UPDATE CASCADE);
INSERT INTO parents VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd'), (5, 'e'), (6, 'f'), (7, 'g');
INSERT INTO by_id SELECT id * 10, id FROM parents WHERE id < 7;
INSERT INTO by_code SELECT code, 1 FROM parents UNION ALL SELECT code, 1 FROM parents;
INSERT INTO in_key SELECT id, 1 FROM parents;

-- live
REPLACE INTO parents VALUES (1, 'a2');
UPDATE parents SET code = 'B' WHERE id = 2;
DELETE FROM by_code WHERE code = 'b' LIMIT 1;
XA START 'undone';
DELETE FROM parents WHERE id = 2;
XA END 'undone';
XA PREPARE 'undone';
XA ROLLBACK 'undone';
RENAME TABLE parents TO elders;
ALTER TABLE elders RENAME COLUMN id TO no;
XA START 'done';
DELETE FROM elders WHERE no = 3;
UPDATE elders SET no = 70 WHERE no = 7;
UPDATE in_key SET line = 2 WHERE parent = 70;
XA END 'done';
XA PREPARE 'done';
XA COMMIT 'done';
ALTER TABLE by_id DROP FOREIGN KEY owned;
DELETE FROM elders WHERE no = 4;
DELETE FROM by_id WHERE parent = 4;
ALTER TABLE by_id ADD CONSTRAINT released FOREIGN KEY (parent) REFERENCES elders (no) ON DELETE SET NULL;
DELETE FROM elders WHERE no = 5;
