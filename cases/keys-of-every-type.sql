-- A primary key of any type finds its row: inexact numbers, times, invalid dates, labels, bits and a prefix of long text.
-- A key that changes only in letter case or trailing spaces changes on the target. So does a key that is redefined.

-- before
SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO';
CREATE TABLE floats (k FLOAT PRIMARY KEY, v INT);
CREATE TABLE times (d DATE, t TIME(3), s TIMESTAMP(6), y YEAR, v INT, PRIMARY KEY (d, t, s, y));
CREATE TABLE labels (e ENUM('9', '1'), s SET('b', 'a'), b BIT(64), v INT, PRIMARY KEY (e, s, b));
CREATE TABLE prefixed (k TEXT, v INT, PRIMARY KEY (k(3) DESC));
CREATE TABLE cased (k VARCHAR(5) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT);
CREATE TABLE counted (k BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, v INT);
CREATE TABLE rekeyed (a INT PRIMARY KEY, b INT NOT NULL);
INSERT INTO floats VALUES (0.1, 1), (16777215, 2), (-3e38, 3);
INSERT INTO times VALUES ('0000-00-00', '-0:0:0.001', '0000-00-00', 0, 1), ('2023-02-30', '838:0:0', '2024-03-10 02:30:00.000001', 1901, 2),
  ('2023-00-01', 0, '2038-01-19 03:14:07', 2155, 3);
INSERT INTO labels VALUES ('1', 'a,b', 18446744073709551615, 1), ('9', '', 0, 2), ('1', 'a', 1, 3);
INSERT INTO prefixed VALUES ('abc one', 1), ('abd two', 2), ('文字列 three', 3);
INSERT INTO cased VALUES ('a', 1), ('B', 2), ('c', 3);
INSERT INTO counted VALUES (0, 1), (18446744073709551614, 2), (5, 3);
INSERT INTO rekeyed VALUES (1, 2), (2, 1);

-- live
SET sql_mode = 'ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO';
UPDATE floats SET v = 9 WHERE v = 1;
DELETE FROM floats WHERE v = 2;
UPDATE floats SET k = 0.7 WHERE v = 3;
UPDATE times SET v = 9 WHERE v = 1;
DELETE FROM times WHERE v = 2;
UPDATE times SET d = '2023-01-00' WHERE v = 3;
DELETE FROM labels WHERE v = 1;
UPDATE labels SET e = '1' WHERE v = 2;
UPDATE prefixed SET k = 'abc other' WHERE v = 1;
DELETE FROM prefixed WHERE v = 3;
UPDATE cased SET k = 'A' WHERE v = 1;
UPDATE cased SET k = 'b ' WHERE v = 2;
BEGIN;
DELETE FROM cased WHERE v = 3;
INSERT INTO cased VALUES ('Ç', 4);
COMMIT;
UPDATE counted SET v = 9 WHERE k = 0;
DELETE FROM counted WHERE v = 2;
ALTER TABLE rekeyed DROP PRIMARY KEY, ADD PRIMARY KEY (b);
INSERT INTO rekeyed VALUES (1, 3);
DELETE FROM rekeyed WHERE b = 1;
