-- Multi-valued and functional indexes, added or dropped at any time, put no column into the rows.
-- A key that MySQL generates, and hides, is a column like any other.

-- before
CREATE TABLE tagged (id INT PRIMARY KEY, doc JSON, yr YEAR, n INT UNSIGNED,
  INDEX numbers ((CAST(doc->'$.n' AS UNSIGNED ARRAY))), INDEX words ((CAST(doc->'$.w' AS CHAR(10) ARRAY))),
  INDEX prices ((CAST(doc->'$.p' AS DECIMAL(6,2) ARRAY))), INDEX times ((CAST(doc->'$.t' AS DATETIME(3) ARRAY))));
INSERT INTO tagged VALUES (1, '{"n": [1, 2], "w": ["a"]}', 2020, 4000000000), (2, NULL, NULL, NULL);

-- live
INSERT INTO tagged VALUES (3, '{"n": [3], "w": ["b", "c"], "p": [1.5]}', 2021, 4000000001);
UPDATE tagged SET doc = '{"n": [9]}' WHERE id = 1;
ALTER TABLE tagged ADD note VARCHAR(10), ADD INDEX sums ((id + 1), (LOWER(note)));
UPDATE tagged SET note = 'Note' WHERE id > 1;
ALTER TABLE tagged DROP INDEX words;
DELETE FROM tagged WHERE id = 2;
UPDATE tagged SET n = 1 WHERE id = 3;
SET sql_generate_invisible_primary_key = ON;
CREATE TABLE given_a_key (v VARCHAR(10));
INSERT INTO given_a_key VALUES ('same'), ('same');
DELETE FROM given_a_key LIMIT 1;
