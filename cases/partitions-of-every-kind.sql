-- Partition DDL ends right on list partitions and subpartitions, with no key, on a table that is partitioned while it streams,
-- and when the table is renamed or altered straight afterwards.

-- before
CREATE TABLE listed (region VARCHAR(5), n INT)
  PARTITION BY LIST COLUMNS (region) (PARTITION north VALUES IN ('no', 'se'), PARTITION south VALUES IN ('it', NULL), PARTITION west VALUES IN ('pt'));
CREATE TABLE nested (id INT, at DATE, PRIMARY KEY (id, at)) PARTITION BY RANGE (YEAR(at)) SUBPARTITION BY HASH (id)
  (PARTITION old VALUES LESS THAN (2020) (SUBPARTITION old0, SUBPARTITION old1), PARTITION new VALUES LESS THAN MAXVALUE (SUBPARTITION new0, SUBPARTITION new1));
CREATE TABLE late (id INT PRIMARY KEY, v INT);
CREATE TABLE emptied (id INT PRIMARY KEY) PARTITION BY KEY () PARTITIONS 3;
INSERT INTO listed VALUES ('no', 1), ('no', 1), ('it', 2), (NULL, 3), ('pt', 4);
INSERT INTO nested VALUES (1, '2019-01-01'), (2, '2019-01-01'), (1, '2021-01-01'), (2, '2021-01-01');
INSERT INTO late VALUES (1, 1), (11, 11), (21, 21);
INSERT INTO emptied VALUES (1), (2), (3);

-- live
ALTER TABLE listed DROP PARTITION south, west;
DELETE FROM listed LIMIT 1;
ALTER TABLE listed ADD note INT DEFAULT 2;
INSERT INTO listed VALUES ('se', 5, 6);
ALTER TABLE nested TRUNCATE PARTITION new1;
RENAME TABLE nested TO renamed;
INSERT INTO renamed VALUES (1, '2021-01-01');
ALTER TABLE late PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20), PARTITION c VALUES LESS THAN (30));
ALTER TABLE late DROP PARTITION a;
INSERT INTO late VALUES (1, 100);
ALTER TABLE late REBUILD PARTITION b;
ALTER TABLE emptied TRUNCATE PARTITION ALL;
INSERT INTO emptied VALUES (2);
