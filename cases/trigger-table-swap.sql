-- An online schema change in the style of pt-online-schema-change, with triggers and a child whose foreign key is rebuilt,
-- ends with the new table under the old name and with cascades that work. So does a table that visits another database.

-- before
CREATE TABLE users (id INT PRIMARY KEY, name VARCHAR(10));
CREATE TABLE posts (id INT PRIMARY KEY, author INT, CONSTRAINT wrote FOREIGN KEY (author) REFERENCES users (id) ON DELETE CASCADE);
CREATE TABLE traveller (id INT PRIMARY KEY, v INT);
INSERT INTO users VALUES (1, 'ann'), (2, 'ben'), (3, 'cy');
INSERT INTO posts VALUES (10, 1), (20, 2), (30, 3);
INSERT INTO traveller VALUES (1, 1), (2, 2);

-- live
CREATE TABLE _users_new (id INT PRIMARY KEY, name VARCHAR(10));
ALTER TABLE _users_new ADD credit INT NOT NULL DEFAULT 5 AFTER id;
CREATE TRIGGER pt_upd AFTER UPDATE ON users FOR EACH ROW REPLACE INTO _users_new (id, name) VALUES (NEW.id, NEW.name);
UPDATE users SET name = 'bea' WHERE id = 2;
INSERT LOW_PRIORITY IGNORE INTO _users_new (id, name) SELECT id, name FROM users LOCK IN SHARE MODE;
RENAME TABLE users TO _users_old, _users_new TO users;
ALTER TABLE posts DROP FOREIGN KEY wrote, ADD CONSTRAINT _wrote FOREIGN KEY (author) REFERENCES users (id) ON DELETE CASCADE;
DROP TABLE IF EXISTS _users_old;
DELETE FROM users WHERE id = 1;
CREATE DATABASE abroad;
RENAME TABLE traveller TO abroad.traveller;
UPDATE abroad.traveller SET v = 9 WHERE id = 1;
ALTER TABLE abroad.traveller ADD stamp INT DEFAULT 7 FIRST;
ALTER TABLE abroad.traveller RENAME TO traveller;
DROP DATABASE abroad;
DELETE FROM traveller WHERE id = 2;
