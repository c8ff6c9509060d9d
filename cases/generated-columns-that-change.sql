-- Generated columns keep the source's values when they depend on the connection's time zone, are part of the key,
-- change their expression, or become plain. Columns that turn invisible, or visible again, keep arriving.

-- before
CREATE TABLE zoned (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED);
CREATE TABLE keyed (a INT, k INT AS (a * 2) STORED PRIMARY KEY, v INT AS (a + 1) VIRTUAL UNIQUE);
CREATE TABLE changing (id INT PRIMARY KEY, n INT, s INT AS (n + 1) STORED, v INT AS (n + 2) VIRTUAL, hidden INT INVISIBLE);
CREATE TABLE unkeyed (doc JSON, name VARCHAR(9) AS (doc->>'$.name') VIRTUAL, hidden INT DEFAULT 1 INVISIBLE);
SET time_zone = '+13:00';
INSERT INTO zoned (id, at) VALUES (1, '2024-01-01 01:00:00');
INSERT INTO keyed (a) VALUES (1), (2);
INSERT INTO changing (id, n, hidden) VALUES (1, 10, 100), (2, 20, 200);
INSERT INTO unkeyed (doc, hidden) VALUES ('{"name": "a"}', 1), ('{"name": "a"}', 2);

-- live
SET time_zone = '-11:00';
INSERT INTO zoned (id, at) VALUES (2, '2024-01-01 23:00:00');
UPDATE keyed SET a = a + 1 ORDER BY a DESC;
ALTER TABLE changing MODIFY v INT AS (n * 3) VIRTUAL;
UPDATE changing SET n = 11 WHERE id = 1;
ALTER TABLE changing MODIFY s INT, ALTER hidden SET VISIBLE, ALTER n SET INVISIBLE;
UPDATE changing SET n = 21, hidden = 0 WHERE id = 2;
DELETE FROM unkeyed WHERE hidden = 2;
