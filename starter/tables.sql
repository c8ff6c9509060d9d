CREATE TABLE flink_input (id INT PRIMARY KEY, status INT NOT NULL, create_time DATETIME NOT NULL);
CREATE TABLE flink_output (id INT PRIMARY KEY, record_time DATETIME NOT NULL);
