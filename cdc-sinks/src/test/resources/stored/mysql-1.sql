
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `kept` /*!40100 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci */ /*!80016 DEFAULT ENCRYPTION='N' */;

USE `kept`;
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
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `dead_letters` VALUES (1,'copy','dcf331d24e926bbdb850876cd61a1f2b','59207f4cecc0f64dcbdf9e17b220ba9a',1,'row','kept.orders','binlog.000001:300#0','HY000',3819,'Check constraint \'paid\' is violated.','2027-01-04 13:33:15.727463',0,0x00046B65707400066F7264657273016303D41F34EBEF7A7BCBAA505283F44623C7FF00000148789CCD544D4FC3300CFD2F3E17A90C0EA3B70E26A8D8069A06178426AF75B78834A9929451A6FD771CA84AA5ED8080096EF58BF33E64A71B1019441BC8D0E1022D410476A54B08806BE94B6D323216B601A45A5685B2103D6C4061E10FF93277D625798E061B2497C964C6B824B5742B888E8E03B0297A36FF59292B968A5836476989FB7041D2D33E06F04A46E742CAE690555525E58795A61D2BA713951A2A48B91615EA5958D1EDB34E9B8E8A567725A7A4895EB7E4AD67A71DCADD2817C3F3641C8F3A59FA6D94DE0F9238531D2888D28E7673DCC7D3F3AB78DAC9D10BBF3E937485C6123B84CAE5FD62710AEFBB20D109AD3ED1797816867314F354C05FC547B76788F16C384BC6C3FD1B79F22FC76870BDE7618D6E06077856BF9D82E54A230A34F535D52CEF7F128C3D517D6B28172FD478122AA3B6C89995EDF38DEF2FDDF60D7E299E9003000000000000000205FFFFFFFFFFFFFF06020E0BE8AEA2E58D9520F09F99820B000007E9060E00001CEC467608000F0200FF00000000000000010D62696E6C6F672E303030303031000000000000012C00000000000000002633653131666134372D373163612D313165312D396533332D6338306161393432393536323A330006377D8AE58040000001976BEA36A800);
INSERT INTO `dead_letters` VALUES (2,'copy','dcf331d24e926bbdb850876cd61a1f2b','da6e339afa589c0452d8d5ef14c58d5f',1,'row','kept.orders','binlog.000001:400#0','HY000',3819,'Check constraint \'paid\' is violated.','2027-01-04 13:33:15.728222',0,0x00046B65707400066F7264657273016303D41F34EBEF7A7BCBAA505283F44623C7FF00000148789CCD544D4FC3300CFD2F3E17A90C0EA3B70E26A8D8069A06178426AF75B78834A9929451A6FD771CA84AA5ED8080096EF58BF33E64A71B1019441BC8D0E1022D410476A54B08806BE94B6D323216B601A45A5685B2103D6C4061E10FF93277D625798E061B2497C964C6B824B5742B888E8E03B0297A36FF59292B968A5836476989FB7041D2D33E06F04A46E742CAE690555525E58795A61D2BA713951A2A48B91615EA5958D1EDB34E9B8E8A567725A7A4895EB7E4AD67A71DCADD2817C3F3641C8F3A59FA6D94DE0F9238531D2888D28E7673DCC7D3F3AB78DAC9D10BBF3E937485C6123B84CAE5FD62710AEFBB20D109AD3ED1797816867314F354C05FC547B76788F16C384BC6C3FD1B79F22FC76870BDE7618D6E06077856BF9D82E54A230A34F535D52CEF7F128C3D517D6B28172FD478122AA3B6C89995EDF38DEF2FDDF60D7E299E9003000000000000000305FFFFFFFFFFFFFEA2020E0BE8AEA2E58D9520F09F99820B000007E9060E00001CEC467608000F0200FF00000000000000010D62696E6C6F672E303030303031000000000000019000000000000000002633653131666134372D373163612D313165312D396533332D6338306161393432393536323A340006377D8AE58040000001976BEA36A800);
INSERT INTO `dead_letters` VALUES (3,'notes','','caac9ced9c16437d5a0305d508c0272e',1,'statement','INSERT INTO kept.notes VALUES (?, ?)',NULL,'HY000',3819,'Check constraint \'known\' is violated.','2027-01-04 13:33:15.756420',0,0x7B226461746162617365223A22222C2273716C223A22494E5345525420494E544F206B6570742E6E6F7465732056414C55455320283F2C203F29222C227265706C617961626C65223A747275652C22706172616D6574657273223A5B7B2274797065223A22696E74222C2276616C7565223A222D31227D2C7B2274797065223A2264617465222C2276616C7565223A22323032352D30362D3134227D5D7D);
CREATE TABLE `notes` (
  `id` int DEFAULT NULL,
  `day` date DEFAULT NULL,
  CONSTRAINT `known` CHECK ((`id` > 0))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
CREATE TABLE `orders` (
  `id` bigint NOT NULL,
  `total` decimal(8,2) DEFAULT NULL,
  `note` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci DEFAULT NULL,
  `at` datetime(3) DEFAULT NULL,
  `raw` blob,
  PRIMARY KEY (`id`),
  CONSTRAINT `paid` CHECK ((`total` > 0))
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci COMMENT='Created by CDC Kit';
INSERT INTO `orders` VALUES (1,11.50,'订单 🙂','2025-06-14 08:50:01.120',0x00FF);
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
INSERT INTO `replica_positions` VALUES ('copy','dcf331d24e926bbdb850876cd61a1f2b','d8f779d7-d450-4a53-b461-565e664d16a6/0',1,1,0,'[{\"position\":{\"serverId\":1,\"file\":\"binlog.000001\",\"offset\":500,\"ordinal\":0,\"gtid\":\"3e11fa47-71ca-11e1-9e33-c80aa9429562:5\"},\"count\":1}]');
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
INSERT INTO `replica_tables` VALUES ('copy','dcf331d24e926bbdb850876cd61a1f2b','3f642b7c0a0b419063274b2e2bb01cd1',0,1,'{\"member\":{\"source\":{\"database\":\"shop\",\"table\":\"orders\"},\"target\":{\"database\":\"kept\",\"table\":\"orders\"},\"merged\":false},\"copyId\":null,\"sharesRows\":false,\"pending\":null}','{\"id\":{\"database\":\"shop\",\"table\":\"orders\"},\"columns\":[{\"name\":\"id\",\"type\":{\"name\":\"BIGINT\",\"length\":-1,\"scale\":-1,\"unsigned\":false,\"labels\":[],\"zerofill\":false},\"nullable\":false,\"autoIncrement\":false,\"invisible\":false,\"stored\":false,\"onUpdateNow\":false},{\"name\":\"total\",\"type\":{\"name\":\"DECIMAL\",\"length\":8,\"scale\":2,\"unsigned\":false,\"labels\":[],\"zerofill\":false},\"nullable\":true,\"autoIncrement\":false,\"invisible\":false,\"stored\":false,\"onUpdateNow\":false},{\"name\":\"note\",\"type\":{\"name\":\"VARCHAR\",\"length\":20,\"scale\":-1,\"unsigned\":false,\"labels\":[],\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\",\"zerofill\":false},\"nullable\":true,\"autoIncrement\":false,\"invisible\":false,\"stored\":false,\"onUpdateNow\":false},{\"name\":\"at\",\"type\":{\"name\":\"DATETIME\",\"length\":-1,\"scale\":3,\"unsigned\":false,\"labels\":[],\"zerofill\":false},\"nullable\":true,\"autoIncrement\":false,\"invisible\":false,\"stored\":false,\"onUpdateNow\":false},{\"name\":\"raw\",\"type\":{\"name\":\"BLOB\",\"length\":-1,\"scale\":-1,\"unsigned\":false,\"labels\":[],\"zerofill\":false},\"nullable\":true,\"autoIncrement\":false,\"invisible\":false,\"stored\":false,\"onUpdateNow\":false}],\"primaryKey\":[\"id\"],\"keyPrefixes\":[],\"indexes\":[],\"foreignKeys\":[],\"charset\":\"utf8mb4\",\"collation\":\"utf8mb4_0900_ai_ci\"}');
CREATE TABLE `writers` (
  `writer` char(36) COLLATE utf8mb4_bin NOT NULL,
  `batch` bigint NOT NULL,
  `written_at` datetime(6) NOT NULL,
  PRIMARY KEY (`writer`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `writers` VALUES ('2e1356d4-72db-438b-97cc-9a591b384ecd',1,'2027-01-04 13:33:15.758352');
INSERT INTO `writers` VALUES ('84a4bb21-b332-4a4a-973b-f4cb0fed3312',2,'2027-01-04 13:33:15.730282');
