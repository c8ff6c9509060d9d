-- ENUM and SET values keep their labels when labels are added in front, reordered, respelled or taken away,
-- and when the column becomes text or a number. The empty value that a lax mode stores for a wrong label arrives too.

-- before
SET sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, e ENUM('b', 'c'), s SET('x', 'y'));
CREATE TABLE lossy (id INT PRIMARY KEY, e ENUM('a', 'b', 'c'), to_number ENUM('7', '3'), to_text SET('p', 'q'));
INSERT INTO t VALUES (1, 'b', 'x,y'), (2, 'c', 'y'), (3, 'wrong', '');
INSERT INTO lossy VALUES (1, 'a', '3', 'p,q'), (2, 'b', '7', ''), (3, 'c', NULL, 'q');

-- live
SET sql_mode = '';
INSERT INTO t VALUES (4, 'wrong', 'x');
DELETE FROM t WHERE id = 3;
ALTER TABLE t MODIFY e ENUM('a', 'c', 'b'), MODIFY s SET('w', 'x', 'y');
INSERT INTO t VALUES (5, 'a', 'w,y');
ALTER TABLE t MODIFY s SET('y', 'x', 'w');
UPDATE t SET e = 'c' WHERE id = 1;
ALTER TABLE t MODIFY e ENUM('A', 'c  ', 'b', '文');
INSERT INTO t VALUES (6, '文', 'x');
ALTER TABLE lossy MODIFY e ENUM('c', 'a'), MODIFY to_number INT, MODIFY to_text VARCHAR(5);
UPDATE lossy SET to_number = 0 WHERE id = 3;
