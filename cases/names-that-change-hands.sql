-- Tables of one shape that swap names keep their own rows. So do a table that is dropped and made again,
-- and a column that is dropped and added in one statement. DDL in another character set names the same table.

-- before
CREATE TABLE blue (id INT PRIMARY KEY, v VARCHAR(10));
CREATE TABLE green LIKE blue;
CREATE TABLE again LIKE blue;
CREATE TABLE reset LIKE blue;
INSERT INTO blue VALUES (1, 'blue'), (2, 'blue');
INSERT INTO green VALUES (2, 'green'), (3, 'green');
INSERT INTO again VALUES (1, 'old'), (2, 'old');
INSERT INTO reset VALUES (1, 'old'), (2, 'old');

-- live
UPDATE blue SET v = 'was blue' WHERE id = 1;
RENAME TABLE blue TO spare, green TO blue, spare TO green;
DELETE FROM blue WHERE id = 2;
DROP TABLE again;
CREATE TABLE IF NOT EXISTS again LIKE blue;
INSERT INTO again VALUES (2, 'new');
ALTER TABLE reset DROP v, ADD v VARCHAR(10);
UPDATE reset SET v = 'new' WHERE id = 2;
SET NAMES latin1;
CREATE TABLE `größe` (id INT PRIMARY KEY, `maß` ENUM('groß', 'klein'));
INSERT INTO `größe` VALUES (1, 'groß');
