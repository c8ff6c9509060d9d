-- REPLACE, upserts and statements on several tables arrive as the rows that they changed, also where unique values
-- go round in a ring, compare without case, or are an expression. A unique key that is dropped stops binding.

-- before
CREATE TABLE a (id INT PRIMARY KEY, u VARCHAR(5), w INT, touched TIMESTAMP(6) DEFAULT NOW(6) ON UPDATE NOW(6),
  UNIQUE KEY by_u (u), UNIQUE KEY by_w ((ABS(w))));
CREATE TABLE b (id INT PRIMARY KEY, n INT CHECK (n >= 0));
INSERT INTO a (id, u, w) VALUES (1, 'x', 1), (2, 'y', 2), (3, 'z', 3), (4, 'p', 4), (5, 'q', 5);
INSERT INTO b SELECT id, id FROM a;

-- live
SET binlog_transaction_compression = ON;
REPLACE INTO a (id, u, w) VALUES (9, 'P', -5);
INSERT INTO a (id, u, w) VALUES (8, 'X', 8) ON DUPLICATE KEY UPDATE w = 7;
BEGIN;
UPDATE a SET u = NULL WHERE id = 1;
UPDATE a SET u = 'X' WHERE id = 2;
UPDATE a SET u = 'Y' WHERE id = 3;
UPDATE a SET u = 'Z', touched = touched WHERE id = 1;
COMMIT;
UPDATE a JOIN b USING (id) SET a.w = -a.w, b.n = b.n + 10;
UPDATE b SET id = id + 1 ORDER BY id DESC;
DELETE a, b FROM a JOIN b USING (id) WHERE id = 3;
UPDATE IGNORE a SET w = 7;
ALTER TABLE a DROP INDEX by_u;
UPDATE a SET u = 'same';
TRUNCATE b;
INSERT INTO b SELECT id, 0 FROM a;
