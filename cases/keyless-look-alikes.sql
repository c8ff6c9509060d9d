-- In a table with no key, a change finds its own row and not one that merely compares equal: by letter case, accent,
-- trailing space or rounding. So it does in columns that `=` cannot compare, and when the table gains or loses a key.

-- before
SET sql_mode = 'ALLOW_INVALID_DATES';
CREATE TABLE words (w VARCHAR(5) COLLATE utf8mb4_general_ci);
CREATE TABLE mixed (f FLOAT, doc JSON, g GEOMETRY, b BLOB, d DATE, t TIME(2), e ENUM('2', '1'), bits BIT(9), l TEXT CHARSET latin1);
CREATE TABLE gains (id INT NOT NULL, v INT);
CREATE TABLE loses (id INT PRIMARY KEY, v INT);
CREATE TABLE sparse (u INT UNIQUE, v INT);
INSERT INTO words VALUES ('e'), ('E'), ('é'), ('e '), ('e'), (NULL), ('');
INSERT INTO mixed VALUES (0.1, '{"a": 1.0}', POINT(1, 2), x'00', '2023-02-30', '-00:00:00.01', '1', 257, 'é'),
  (0.1, '{"a": 1}', POINT(1, 2), x'00', '2023-02-30', '-00:00:00.01', '1', 257, 'é'),
  (16777215, 'null', NULL, '', '0000-00-00', NULL, '2', 0, ''), (16777215, NULL, NULL, '', '0000-00-00', NULL, '2', 0, '');
INSERT INTO gains VALUES (1, 1), (2, 2);
INSERT INTO loses VALUES (1, 1), (2, 2);
INSERT INTO sparse VALUES (NULL, 1), (NULL, 1), (1, 1);

-- live
SET sql_mode = 'ALLOW_INVALID_DATES';
DELETE FROM words WHERE HEX(w) = '6520';
UPDATE words SET w = 'x' WHERE HEX(w) = 'C3A9';
DELETE FROM words WHERE HEX(w) = '45';
DELETE FROM words WHERE w IS NULL;
DELETE FROM mixed WHERE JSON_TYPE(doc->'$.a') = 'INTEGER';
UPDATE mixed SET f = 3 WHERE doc IS NULL;
ALTER TABLE gains ADD PRIMARY KEY (id);
UPDATE gains SET id = 3 WHERE id = 1;
ALTER TABLE loses DROP PRIMARY KEY;
INSERT INTO loses VALUES (1, 1), (1, 1), (2, 5);
DELETE FROM loses WHERE id = 1 LIMIT 1;
UPDATE sparse SET u = 2 WHERE u IS NULL LIMIT 1;
