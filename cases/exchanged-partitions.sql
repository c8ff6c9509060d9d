-- Exchanging a partition with a table moves rows both ways with no row events. Reorganizing one moves none out of the table.

-- before
CREATE TABLE events (id INT PRIMARY KEY, v VARCHAR(10))
  PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE);
CREATE TABLE archive (id INT PRIMARY KEY, v VARCHAR(10));
INSERT INTO events VALUES (1, 'old'), (2, 'old'), (11, 'new'), (25, 'new');
INSERT INTO archive VALUES (2, 'archived'), (3, 'archived');

-- live
ALTER TABLE events EXCHANGE PARTITION low WITH TABLE archive;
UPDATE events SET v = 'back' WHERE id = 3;
DELETE FROM archive WHERE id = 1;
ALTER TABLE events REORGANIZE PARTITION high INTO (PARTITION mid VALUES LESS THAN (20), PARTITION high VALUES LESS THAN MAXVALUE);
INSERT INTO events VALUES (12, 'mid');
ALTER TABLE events REMOVE PARTITIONING;
INSERT INTO events VALUES (30, 'plain');
