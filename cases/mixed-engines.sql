-- MyISAM and MEMORY tables are copied and followed. A rollback does not undo writes to them, but it undoes the InnoDB rows
-- around them, whether or not MySQL leaves those in the binlog.

-- before
CREATE TABLE safe (id INT PRIMARY KEY, v VARCHAR(10));
CREATE TABLE journal (id INT PRIMARY KEY, v VARCHAR(10)) ENGINE MyISAM;
CREATE TABLE cache (id INT, v VARCHAR(10)) ENGINE MEMORY;
INSERT INTO safe VALUES (1, 'start');
INSERT INTO journal VALUES (1, 'start');
INSERT INTO cache VALUES (1, 'start'), (1, 'start');

-- live
BEGIN;
INSERT INTO journal VALUES (2, 'stays');
INSERT INTO safe VALUES (2, 'kept');
SAVEPOINT here;
INSERT INTO safe VALUES (3, 'undone');
DELETE FROM safe WHERE id = 1;
ROLLBACK TO here;
INSERT INTO safe VALUES (4, 'kept');
COMMIT;

BEGIN;
SAVEPOINT early;
DELETE FROM cache LIMIT 1;
UPDATE safe SET v = 'undone';
ROLLBACK TO early;
INSERT INTO safe VALUES (5, 'kept');
COMMIT;

BEGIN;
INSERT INTO journal VALUES (3, 'stays');
DELETE FROM safe;
ROLLBACK;
