-- A column whose values MySQL computes as it is added has those values on the target, although no row event shows them.
-- So has a column that is retyped with rounding, or whose NULLs are filled in. Writes go on between the statements.

-- before
CREATE TABLE tokens (id INT PRIMARY KEY, n INT);
CREATE TABLE unkeyed (label VARCHAR(5), n INT);
CREATE TABLE retyped (id INT PRIMARY KEY, amount DOUBLE, at TIMESTAMP(3) NULL, code VARCHAR(10), missing INT);
INSERT INTO tokens VALUES (1, 10), (2, 20), (3, 30);
INSERT INTO unkeyed VALUES ('a', 1), ('a', 1), ('b', NULL);
INSERT INTO retyped VALUES (1, 2.5, '2024-03-10 02:30:00.600', '007', NULL), (2, -1.255, NULL, '12', 5);

-- live
SET sql_mode = '';
ALTER TABLE tokens ADD twice INT DEFAULT (n * 2);
UPDATE tokens SET n = 11 WHERE id = 1;
ALTER TABLE tokens ADD digest CHAR(64) AS (SHA2(n, 256)) STORED;
DELETE FROM tokens WHERE id = 2;
RENAME TABLE tokens TO tickets;
INSERT INTO tickets (id, n) VALUES (4, 40);
ALTER TABLE unkeyed ADD id INT AUTO_INCREMENT PRIMARY KEY FIRST;
DELETE FROM unkeyed WHERE id = 1;
ALTER TABLE retyped MODIFY amount DECIMAL(6,2), MODIFY at DATETIME, MODIFY code INT, MODIFY missing INT NOT NULL;
UPDATE retyped SET code = code + 1 WHERE id = 1;
