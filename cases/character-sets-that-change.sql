-- Text stays the same text in wide and multi-byte character sets, when a database's default changes under new tables,
-- when one column is converted, and when bytes are relabelled by way of a binary column.

-- before
CREATE TABLE wide (id INT PRIMARY KEY, a CHAR(3) CHARSET utf16, b CHAR(70) CHARSET utf32, c TINYTEXT CHARSET ucs2,
  d VARCHAR(5) CHARSET sjis, e VARCHAR(5) CHARSET big5, f VARCHAR(5) CHARSET gb18030, g ENUM('да', 'нет') CHARSET cp1251,
  h SET('ä', '文') CHARSET utf16le);
INSERT INTO wide VALUES (1, '😀 ', 'é', '文', '表ソ', '許功', '€😀', 'нет', 'ä');
CREATE TABLE relabelled (id INT PRIMARY KEY, v VARCHAR(20) CHARSET latin1);
INSERT INTO relabelled VALUES (1, x'E69687'), (2, x'C3A9');
CREATE TABLE converted (k VARCHAR(5) PRIMARY KEY, v TEXT, e ENUM('e', 'u')) CHARSET latin1;
INSERT INTO converted VALUES ('a', x'818D', 'u'), ('ß', '€', 'e');

-- live
INSERT INTO wide VALUES (2, 'a', '😀  ', '', '能', '蓋', '文', 'да', 'ä');
UPDATE wide SET id = 3 WHERE id = 1;
ALTER TABLE relabelled MODIFY v VARBINARY(20);
ALTER TABLE relabelled MODIFY v VARCHAR(20) CHARSET utf8mb4;
INSERT INTO relabelled VALUES (3, '😀');
ALTER TABLE converted DEFAULT CHARSET gbk, ADD added VARCHAR(5);
UPDATE converted SET added = '汉' WHERE k = 'a';
ALTER TABLE converted CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
INSERT INTO converted VALUES ('A', '😀', 'e', '😀');
ALTER DATABASE CHARACTER SET koi8r;
CREATE TABLE inherits (id INT PRIMARY KEY, v VARCHAR(5), n NATIONAL VARCHAR(5), b VARCHAR(5) BINARY);
INSERT INTO inherits VALUES (1, 'жук', '文', 'Ж');
ALTER DATABASE CHARACTER SET utf8mb4;
