-- Statements whose meaning depends on the session. One a line.
SET sql_mode = 'ANSI'
CREATE TABLE "quoted ""name""" ("a b" REAL, "c" VARCHAR(9), d VARCHAR(30) AS ("c" || 'x' || TRIM ("c")), e VARCHAR(30) AS (UPPER(("c" || 'y') || "a b")))
SET sql_mode = 'NO_BACKSLASH_ESCAPES'
CREATE TABLE slashes (a VARCHAR(9) DEFAULT 'c:\' COMMENT '\n', b ENUM('\', '\0'), c VARCHAR(20) AS (CONCAT(a, '\n')))
SET sql_mode = '', explicit_defaults_for_timestamp = OFF
CREATE TABLE stamps (a TIMESTAMP, b TIMESTAMP(3), c TIMESTAMP NULL, d TIMESTAMP DEFAULT '2020-01-01')
ALTER TABLE stamps DROP a
ALTER TABLE stamps ADD e TIMESTAMP FIRST, ADD f TIMESTAMP
CREATE TABLE lax (a VARCHAR(70000), b VARBINARY(70000), c TEXT DEFAULT '', d VARCHAR(20000) CHARSET latin1, e DATE DEFAULT '1987-00-00')
ALTER TABLE lax CONVERT TO CHARACTER SET utf8mb4
SET sql_mode = DEFAULT, explicit_defaults_for_timestamp = ON, time_zone = '-09:30'
CREATE TABLE zoned (a TIMESTAMP(3) DEFAULT '2020-06-01 20:00:00.5', b DATETIME DEFAULT '2020-06-01 20:00:00+01:00')
ALTER TABLE zoned ALTER a SET DEFAULT 20210101000000
SET sql_generate_invisible_primary_key = ON
CREATE TABLE keyless (a INT, b INT UNIQUE)
CREATE TABLE keyed (a INT PRIMARY KEY)
CREATE TABLE keyless_copy LIKE keyless
ALTER TABLE keyless ALTER my_row_id SET VISIBLE
ALTER TABLE keyless DROP PRIMARY KEY, DROP my_row_id, ADD PRIMARY KEY (a)
SET sql_generate_invisible_primary_key = OFF, collation_server = 'latin1_german1_ci', default_collation_for_utf8mb4 = 'utf8mb4_general_ci'
CREATE DATABASE ddl_other
CREATE DATABASE IF NOT EXISTS ddl_other CHARSET gbk
CREATE TABLE ddl_other.inherits (a TEXT(300), b CHAR(1) CHARSET utf8mb4, c CHAR(1) BINARY)
ALTER DATABASE CHARACTER SET ascii
CREATE TABLE in_ascii (a CHAR(1))
CREATE TABLE other_engine (a INT, FOREIGN KEY (a) REFERENCES keyed (a)) ENGINE = MyISAM
