-- XA, savepoints and a table made from a query mean the same inside compressed transactions, and with the statements logged too.
-- An XID may be used again, and may hold any bytes.

-- before
CREATE TABLE ledger (id INT PRIMARY KEY, note TEXT);
INSERT INTO ledger VALUES (1, REPEAT('first ', 300));

-- live
SET binlog_transaction_compression = ON, binlog_rows_query_log_events = ON;
XA START X'00FF27', 'branch', 7;
INSERT INTO ledger VALUES (2, REPEAT('undone ', 300));
XA END X'00FF27', 'branch', 7;
XA PREPARE X'00FF27', 'branch', 7;
XA ROLLBACK X'00FF27', 'branch', 7;
XA START X'00FF27', 'branch', 7;
INSERT INTO ledger VALUES (3, REPEAT('kept ', 300));
SAVEPOINT `odd ``name`;
DELETE FROM ledger WHERE id = 1;
ROLLBACK TO `ODD ``name`;
XA END X'00FF27', 'branch', 7;
XA PREPARE X'00FF27', 'branch', 7;
UPDATE ledger SET note = REPEAT('meanwhile ', 300) WHERE id = 2;
INSERT INTO ledger VALUES (4, REPEAT('meanwhile ', 300));
XA COMMIT X'00FF27', 'branch', 7;
XA START 'quick';
UPDATE ledger SET note = REPEAT('quick ', 300) WHERE id = 3;
XA END 'quick';
XA COMMIT 'quick' ONE PHASE;
CREATE TABLE summary (PRIMARY KEY (id)) AS SELECT id, note FROM ledger;
