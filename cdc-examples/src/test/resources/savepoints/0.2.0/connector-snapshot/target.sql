USE cdckit_stored_copy;
CREATE TABLE `history` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `change_id` varchar(48) COLLATE utf8mb4_bin NOT NULL,
  `operation` varchar(8) COLLATE utf8mb4_bin NOT NULL,
  `source_database` varchar(255) COLLATE utf8mb4_bin NOT NULL,
  `source_table` varchar(255) COLLATE utf8mb4_bin NOT NULL,
  `row_key` longtext COLLATE utf8mb4_bin,
  `before_row` longtext COLLATE utf8mb4_bin,
  `after_row` longtext COLLATE utf8mb4_bin,
  `changed_columns` longtext COLLATE utf8mb4_bin,
  `statement` longtext COLLATE utf8mb4_bin,
  `binlog_file` varchar(255) COLLATE utf8mb4_bin DEFAULT NULL,
  `binlog_offset` bigint DEFAULT NULL,
  `ordinal` bigint DEFAULT NULL,
  `gtid` varchar(100) COLLATE utf8mb4_bin DEFAULT NULL,
  `changed_at` datetime(6) DEFAULT NULL,
  `read_at` datetime(6) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `change_id` (`change_id`)
) ENGINE=InnoDB AUTO_INCREMENT=21 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO history VALUES ('1', '0000000000000001cbd8667df567c18ec3ebe47d1779f540', 'snapshot', 'shop', 'orders', '{"id":1}', NULL, '{"id":1,"phone":"138****0001","create_time":"2025-06-14 00:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('2', '000000000000000200ca2ddc6bfa54bc42a4bf9e07ed00e3', 'snapshot', 'shop', 'orders', '{"id":2}', NULL, '{"id":2,"phone":"138****0002","create_time":"2025-06-14 00:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('3', '0000000000000003b17861e2ab095f4ea2ef6289f2421086', 'snapshot', 'shop', 'orders', '{"id":3}', NULL, '{"id":3,"phone":"138****0003","create_time":"2025-06-14 00:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('4', '0000000000000004356ec010b7bbbda88d150b31d2a2eeaf', 'snapshot', 'shop', 'orders', '{"id":4}', NULL, '{"id":4,"phone":"138****0004","create_time":"2025-06-14 00:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('5', '0000000000000005f261427d9db454db27b799081cf87fb2', 'snapshot', 'shop', 'orders', '{"id":5}', NULL, '{"id":5,"phone":"138****0005","create_time":"2025-06-14 00:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('6', '00000000000000065e327135deb2fa52df2487bf73218a22', 'snapshot', 'shop', 'orders', '{"id":6}', NULL, '{"id":6,"phone":"138****0006","create_time":"2025-06-14 00:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('7', '000000000000000750d3a5c740f3c55e9edadb66ddda6d9c', 'snapshot', 'shop', 'orders', '{"id":7}', NULL, '{"id":7,"phone":"138****0007","create_time":"2025-06-14 00:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('8', '000000000000000838d9a0090fc3bd34d376477fe48af609', 'snapshot', 'shop', 'orders', '{"id":8}', NULL, '{"id":8,"phone":"138****0008","create_time":"2025-06-14 00:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('9', '0000000000000009e6180d2d8d4e6c030b799830eb6911cc', 'snapshot', 'shop', 'orders', '{"id":9}', NULL, '{"id":9,"phone":"138****0009","create_time":"2025-06-14 00:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('10', '000000000000000ad481cc97f78c843d4eb4af2ad69b2fbd', 'snapshot', 'shop', 'orders', '{"id":10}', NULL, '{"id":10,"phone":"138****0010","create_time":"2025-06-14 00:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:01.430000');
INSERT INTO history VALUES ('11', '000000000000000d71c697091c2de74356ae2875ea4acc40', 'snapshot', 'shop', 'orders', '{"id":13}', NULL, '{"id":13,"phone":"138****0013","create_time":"2025-06-14 01:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('12', '000000000000000e29ae19846ca59b92cd06a1f086f91772', 'snapshot', 'shop', 'orders', '{"id":14}', NULL, '{"id":14,"phone":"138****0014","create_time":"2025-06-14 01:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('13', '000000000000000f4b348351efed2c60df4252a856a914af', 'snapshot', 'shop', 'orders', '{"id":15}', NULL, '{"id":15,"phone":"138****0015","create_time":"2025-06-14 01:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('14', '00000000000000102f19c24128b263cbcdd507fe31df25a1', 'snapshot', 'shop', 'orders', '{"id":16}', NULL, '{"id":16,"phone":"138****0016","create_time":"2025-06-14 01:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('15', '000000000000001148c16156739edbcd1d8f6f3d16a401bc', 'snapshot', 'shop', 'orders', '{"id":17}', NULL, '{"id":17,"phone":"138****0017","create_time":"2025-06-14 01:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('16', '000000000000001217f60c9b13a9498826e965c3264434ee', 'snapshot', 'shop', 'orders', '{"id":18}', NULL, '{"id":18,"phone":"138****0018","create_time":"2025-06-14 01:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('17', '0000000000000013b662c9cadc46f38276214e82a4ebbe73', 'snapshot', 'shop', 'orders', '{"id":19}', NULL, '{"id":19,"phone":"138****0019","create_time":"2025-06-14 01:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('18', '0000000000000014f6d471feb9e0c62b62610fc519700263', 'snapshot', 'shop', 'orders', '{"id":20}', NULL, '{"id":20,"phone":"138****0020","create_time":"2025-06-14 01:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('19', '000000000000000bb74f6365f2502ceb0fea96710e34cf0d', 'snapshot', 'shop', 'orders', '{"id":11}', NULL, '{"id":11,"phone":"138****0011","create_time":"2025-06-14 00:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
INSERT INTO history VALUES ('20', '000000000000000ce33cc7830f61840fe347ab084dc2fa7c', 'snapshot', 'shop', 'orders', '{"id":12}', NULL, '{"id":12,"phone":"138****0012","create_time":"2025-06-14 00:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:03.591000');
CREATE TABLE `orders` (
  `id` int NOT NULL,
  `phone` varchar(11) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `create_time` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci COMMENT='Created by CDC Kit';
INSERT INTO orders VALUES ('1', '138****0001', '2025-06-14 00:04:00.000');
INSERT INTO orders VALUES ('2', '138****0002', '2025-06-14 00:09:00.000');
INSERT INTO orders VALUES ('3', '138****0003', '2025-06-14 00:14:00.000');
INSERT INTO orders VALUES ('4', '138****0004', '2025-06-14 00:19:00.000');
INSERT INTO orders VALUES ('5', '138****0005', '2025-06-14 00:24:00.000');
INSERT INTO orders VALUES ('6', '138****0006', '2025-06-14 00:29:00.000');
INSERT INTO orders VALUES ('7', '138****0007', '2025-06-14 00:34:00.000');
INSERT INTO orders VALUES ('8', '138****0008', '2025-06-14 00:39:00.000');
INSERT INTO orders VALUES ('9', '138****0009', '2025-06-14 00:44:00.000');
INSERT INTO orders VALUES ('10', '138****0010', '2025-06-14 00:49:00.000');
INSERT INTO orders VALUES ('11', '138****0011', '2025-06-14 00:54:00.000');
INSERT INTO orders VALUES ('12', '138****0012', '2025-06-14 00:59:00.000');
INSERT INTO orders VALUES ('13', '138****0013', '2025-06-14 01:04:00.000');
INSERT INTO orders VALUES ('14', '138****0014', '2025-06-14 01:09:00.000');
INSERT INTO orders VALUES ('15', '138****0015', '2025-06-14 01:14:00.000');
INSERT INTO orders VALUES ('16', '138****0016', '2025-06-14 01:19:00.000');
INSERT INTO orders VALUES ('17', '138****0017', '2025-06-14 01:24:00.000');
INSERT INTO orders VALUES ('18', '138****0018', '2025-06-14 01:29:00.000');
INSERT INTO orders VALUES ('19', '138****0019', '2025-06-14 01:34:00.000');
INSERT INTO orders VALUES ('20', '138****0020', '2025-06-14 01:39:00.000');
USE cdckit_stored_control;
CREATE TABLE `dead_letter_parts` (
  `job` varchar(100) COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `row_key` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `part` int NOT NULL,
  `record` longblob NOT NULL,
  PRIMARY KEY (`job`,`scope`,`row_key`,`part`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `dead_letters` (
  `id` bigint NOT NULL AUTO_INCREMENT,
  `job` varchar(100) COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `row_key` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `format` int NOT NULL,
  `kind` varchar(16) COLLATE utf8mb4_bin NOT NULL,
  `target` longtext COLLATE utf8mb4_bin NOT NULL,
  `source_position` longtext COLLATE utf8mb4_bin,
  `sql_state` varchar(8) COLLATE utf8mb4_bin NOT NULL,
  `error_code` int NOT NULL,
  `error` longtext COLLATE utf8mb4_bin NOT NULL,
  `failed_at` datetime(6) NOT NULL,
  `more_parts` int NOT NULL,
  `record` longblob NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `job` (`job`,`scope`,`row_key`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
CREATE TABLE `replica_positions` (
  `job` varchar(100) COLLATE utf8mb4_bin NOT NULL,
  `id` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `owner` varchar(64) COLLATE utf8mb4_bin NOT NULL,
  `settled` int NOT NULL,
  `version` bigint NOT NULL,
  `subtask` int NOT NULL,
  `applied` longtext COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`job`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO replica_positions VALUES ('replica', '0944b3cea533161eb43f90b616128ca5', 'd8963a81-ff73-4337-9268-9ff7ed280e37/0', '1', '1', '-1', '[]');
CREATE TABLE `replica_tables` (
  `job` varchar(100) COLLATE utf8mb4_bin NOT NULL,
  `id` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `target` varchar(32) COLLATE utf8mb4_bin NOT NULL,
  `cascades` int NOT NULL,
  `format` int NOT NULL,
  `details` longtext COLLATE utf8mb4_bin NOT NULL,
  `definition` longtext COLLATE utf8mb4_bin,
  PRIMARY KEY (`job`,`id`),
  UNIQUE KEY `job` (`job`,`target`,`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO replica_tables VALUES ('replica', '0944b3cea533161eb43f90b616128ca5', '21bc069d7cc473d88a9bfdb368407cd0', '0', '2', '{"member":{"source":{"database":"shop","table":"orders"},"target":{"database":"cdckit_stored_copy","table":"orders"},"merged":false},"copyId":null,"sharesRows":false,"pending":null,"submissions":["d8963a81-ff73-4337-9268-9ff7ed280e37"],"restart":null}', '{"id":{"database":"shop","table":"orders"},"columns":[{"name":"id","type":{"name":"INT","length":-1,"scale":-1,"unsigned":false,"labels":[],"zerofill":false},"nullable":false,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"phone","type":{"name":"VARCHAR","length":11,"scale":-1,"unsigned":false,"labels":[],"charset":"utf8mb4","collation":"utf8mb4_bin","zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"create_time","type":{"name":"DATETIME","length":-1,"scale":3,"unsigned":false,"labels":[],"zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false}],"primaryKey":["id"],"keyPrefixes":[],"indexes":[],"foreignKeys":[],"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci"}');
CREATE TABLE `writers` (
  `writer` char(36) COLLATE utf8mb4_bin NOT NULL,
  `batch` bigint NOT NULL,
  `written_at` datetime(6) NOT NULL,
  PRIMARY KEY (`writer`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO writers VALUES ('1f710558-5e15-4e84-9762-42fff933f448', '3', '2027-01-04 17:25:05.616209');
INSERT INTO writers VALUES ('475fe72e-9416-4c75-9a60-b5d212c8805f', '2', '2027-01-04 17:25:05.615461');
