-- Rows that exist when a column is added get what MySQL gives them: a type's implicit default, a literal that is read
-- in the connection's time zone, or a value that differs from row to row. A table with no key still finds its rows afterwards.

-- before
CREATE TABLE implicit (id INT PRIMARY KEY);
CREATE TABLE literal (id INT PRIMARY KEY);
CREATE TABLE varying_values (id INT PRIMARY KEY);
CREATE TABLE unkeyed (n INT);
INSERT INTO implicit VALUES (1), (2);
INSERT INTO literal VALUES (1), (2);
INSERT INTO varying_values VALUES (1), (2);
INSERT INTO unkeyed VALUES (1), (1), (2);

-- live
SET sql_mode = '', time_zone = '-07:00';
ALTER TABLE implicit ADD a INT NOT NULL, ADD b VARCHAR(5) NOT NULL, ADD c ENUM('z', 'a') NOT NULL, ADD d DATE NOT NULL,
  ADD e TIMESTAMP(2) NOT NULL, ADD f BINARY(3) NOT NULL, ADD g BIT(9) NOT NULL, ADD h TEXT NOT NULL, ADD i YEAR NOT NULL,
  ADD j SET('x', 'y') NOT NULL, ADD k DECIMAL(5,2) NOT NULL, ADD l TIME(1) NOT NULL;
UPDATE implicit SET a = 1 WHERE id = 1;
ALTER TABLE literal ADD (a TIMESTAMP NULL DEFAULT '2024-03-10 02:30:00', b FLOAT DEFAULT 16777215, c BIT(10) DEFAULT b'1000000001',
  d VARCHAR(9) CHARSET latin1 DEFAULT 'é''\\', e VARBINARY(4) DEFAULT 0x00FF27, f TIME DEFAULT '-0:45:10', g DECIMAL(4,1) DEFAULT 1.25);
ALTER TABLE literal ALTER b SET DEFAULT 2, ALTER f DROP DEFAULT;
UPDATE literal SET g = 2 WHERE id = 1;
ALTER TABLE varying_values ADD at DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6);
ALTER TABLE varying_values ADD doc JSON DEFAULT (JSON_ARRAY(id)) FIRST;
UPDATE varying_values SET doc = '[]', at = at WHERE id = 1;
ALTER TABLE unkeyed ADD at TIMESTAMP NULL DEFAULT '2024-11-03 01:30:00' FIRST, ADD f FLOAT NOT NULL DEFAULT 0.1;
DELETE FROM unkeyed WHERE n = 1 LIMIT 1;
ALTER TABLE unkeyed ADD seen TIMESTAMP(3) NULL DEFAULT NOW(3);
UPDATE unkeyed SET n = 3 WHERE n = 2;
