-- DDL means the same in any letter case, among comments, under ANSI_QUOTES and NO_BACKSLASH_ESCAPES, and when a procedure
-- or a prepared statement runs it. Statements that fail, that only rebuild, or that concern no table change nothing.

-- before
CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT);
INSERT INTO t VALUES (1, 10, 20), (2, 30, 40);

-- live
/* first; */ aLtEr /* DROP a */ tAbLe t -- DROP b
  add column c int unsigned default 4000000000 after ID /*!80000 , add d int default 4 first */ /*!99999 , drop a */, algorithm = copy;
INSERT INTO t (id, a, b) VALUES (3, 50, 60);
SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,REAL_AS_FLOAT';
ALTER TABLE "t" ADD "semi;colon" VARCHAR(9) DEFAULT 'a\b' COMMENT 'DROP TABLE t; ''é''', ADD r REAL DEFAULT 0.1, CHANGE "A" "b" INT, CHANGE b a INT;
INSERT INTO t (id, a, b) VALUES (4, 70, 80);
SET sql_mode = DEFAULT;
PREPARE widen FROM 'ALTER TABLE t MODIFY a INT8 AFTER r, RENAME COLUMN d TO D';
EXECUTE widen;
CREATE PROCEDURE grow() ALTER TABLE t ADD flag BOOL NOT NULL DEFAULT TRUE, ADD CONSTRAINT small CHECK (b < 0) NOT ENFORCED;
CALL grow();
UPDATE t SET a = 9000000000, flag = 9 WHERE id = 1;
CREATE UNIQUE INDEX by_b USING BTREE ON t (b DESC) INVISIBLE;
DROP INDEX by_b ON t;
UPDATE t SET b = 1;
OPTIMIZE TABLE t;
ANALYZE TABLE t UPDATE HISTOGRAM ON a;
ALTER TABLE t FORCE, ENGINE InnoDB, AUTO_INCREMENT = 9, ROW_FORMAT = COMPACT;
CREATE TEMPORARY TABLE t (other INT);
ALTER TABLE t ADD more INT;
DROP TABLE t;
DROP TABLE IF EXISTS never_made, nor_this;
FLUSH BINARY LOGS;
DELETE FROM t WHERE id = 2;
