-- JSON prints the same after MySQL has changed it in place and left gaps, past the 64 KB at which its offsets widen,
-- nested deeply, and when a column becomes JSON or stops being it.

-- before
CREATE TABLE docs (id INT PRIMARY KEY, doc JSON);
CREATE TABLE retyped (id INT PRIMARY KEY, was_text TEXT, was_json JSON);
INSERT INTO docs VALUES (1, JSON_OBJECT('long', REPEAT('x', 100), 'gone', 1, 'list', JSON_ARRAY(1, 70000, 'three'))),
  (2, JSON_OBJECT('wide', REPEAT('文', 30000), 'n', 70000, 'inner', JSON_ARRAY(TRUE, NULL, -70000, 1e-7)));
INSERT INTO retyped VALUES (1, '{"b":1,  "a":[1.50, 1e2]}', '{"b":1,  "a":"\\u00e9"}');

-- live
UPDATE docs SET doc = JSON_REMOVE(JSON_SET(doc, '$.long', 'short', '$.list[2]', 3), '$.gone') WHERE id = 1;
UPDATE docs SET doc = JSON_REPLACE(doc, '$.wide', '', '$.n', 18446744073709551615) WHERE id = 2;
INSERT INTO docs VALUES (3, CONCAT(REPEAT('[', 99), REPEAT(']', 99))), (4, '{"": {"\\u0000": "\\ud83d\\ude00\\u007f"}}'), (5, '-0.0');
ALTER TABLE retyped MODIFY was_text JSON, MODIFY was_json TEXT;
INSERT INTO retyped VALUES (2, '[ 1 ]', '[ 1 ]');
