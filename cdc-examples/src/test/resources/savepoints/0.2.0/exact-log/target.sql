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
) ENGINE=InnoDB AUTO_INCREMENT=64 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO history VALUES ('1', '0000000000000001cbd8667df567c18ec3ebe47d1779f540', 'snapshot', 'shop', 'orders', '{"id":1}', NULL, '{"id":1,"phone":"138****0001","create_time":"2025-06-14 00:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('2', '000000000000000200ca2ddc6bfa54bc42a4bf9e07ed00e3', 'snapshot', 'shop', 'orders', '{"id":2}', NULL, '{"id":2,"phone":"138****0002","create_time":"2025-06-14 00:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('3', '0000000000000003b17861e2ab095f4ea2ef6289f2421086', 'snapshot', 'shop', 'orders', '{"id":3}', NULL, '{"id":3,"phone":"138****0003","create_time":"2025-06-14 00:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('4', '0000000000000004356ec010b7bbbda88d150b31d2a2eeaf', 'snapshot', 'shop', 'orders', '{"id":4}', NULL, '{"id":4,"phone":"138****0004","create_time":"2025-06-14 00:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('5', '0000000000000005f261427d9db454db27b799081cf87fb2', 'snapshot', 'shop', 'orders', '{"id":5}', NULL, '{"id":5,"phone":"138****0005","create_time":"2025-06-14 00:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('6', '00000000000000065e327135deb2fa52df2487bf73218a22', 'snapshot', 'shop', 'orders', '{"id":6}', NULL, '{"id":6,"phone":"138****0006","create_time":"2025-06-14 00:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('7', '000000000000000750d3a5c740f3c55e9edadb66ddda6d9c', 'snapshot', 'shop', 'orders', '{"id":7}', NULL, '{"id":7,"phone":"138****0007","create_time":"2025-06-14 00:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('8', '000000000000000838d9a0090fc3bd34d376477fe48af609', 'snapshot', 'shop', 'orders', '{"id":8}', NULL, '{"id":8,"phone":"138****0008","create_time":"2025-06-14 00:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('9', '0000000000000009e6180d2d8d4e6c030b799830eb6911cc', 'snapshot', 'shop', 'orders', '{"id":9}', NULL, '{"id":9,"phone":"138****0009","create_time":"2025-06-14 00:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('10', '000000000000000ad481cc97f78c843d4eb4af2ad69b2fbd', 'snapshot', 'shop', 'orders', '{"id":10}', NULL, '{"id":10,"phone":"138****0010","create_time":"2025-06-14 00:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.513000');
INSERT INTO history VALUES ('11', '000000000000000bb74f6365f2502ceb0fea96710e34cf0d', 'snapshot', 'shop', 'orders', '{"id":11}', NULL, '{"id":11,"phone":"138****0011","create_time":"2025-06-14 00:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('12', '000000000000000ce33cc7830f61840fe347ab084dc2fa7c', 'snapshot', 'shop', 'orders', '{"id":12}', NULL, '{"id":12,"phone":"138****0012","create_time":"2025-06-14 00:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('13', '000000000000000d71c697091c2de74356ae2875ea4acc40', 'snapshot', 'shop', 'orders', '{"id":13}', NULL, '{"id":13,"phone":"138****0013","create_time":"2025-06-14 01:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('14', '000000000000000e29ae19846ca59b92cd06a1f086f91772', 'snapshot', 'shop', 'orders', '{"id":14}', NULL, '{"id":14,"phone":"138****0014","create_time":"2025-06-14 01:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('15', '000000000000000f4b348351efed2c60df4252a856a914af', 'snapshot', 'shop', 'orders', '{"id":15}', NULL, '{"id":15,"phone":"138****0015","create_time":"2025-06-14 01:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('16', '00000000000000102f19c24128b263cbcdd507fe31df25a1', 'snapshot', 'shop', 'orders', '{"id":16}', NULL, '{"id":16,"phone":"138****0016","create_time":"2025-06-14 01:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('17', '000000000000001148c16156739edbcd1d8f6f3d16a401bc', 'snapshot', 'shop', 'orders', '{"id":17}', NULL, '{"id":17,"phone":"138****0017","create_time":"2025-06-14 01:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('18', '000000000000001217f60c9b13a9498826e965c3264434ee', 'snapshot', 'shop', 'orders', '{"id":18}', NULL, '{"id":18,"phone":"138****0018","create_time":"2025-06-14 01:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('19', '0000000000000013b662c9cadc46f38276214e82a4ebbe73', 'snapshot', 'shop', 'orders', '{"id":19}', NULL, '{"id":19,"phone":"138****0019","create_time":"2025-06-14 01:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('20', '0000000000000014f6d471feb9e0c62b62610fc519700263', 'snapshot', 'shop', 'orders', '{"id":20}', NULL, '{"id":20,"phone":"138****0020","create_time":"2025-06-14 01:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.521000');
INSERT INTO history VALUES ('21', '000000000000001512ce0157c3f35acb85b5b06d30122cdf', 'snapshot', 'shop', 'orders', '{"id":21}', NULL, '{"id":21,"phone":"138****0021","create_time":"2025-06-14 01:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('22', '00000000000000164a6d6cf3a90f7c07e45af42f904d35b5', 'snapshot', 'shop', 'orders', '{"id":22}', NULL, '{"id":22,"phone":"138****0022","create_time":"2025-06-14 01:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('23', '0000000000000017182e63e6a7af7810ab860ba917b73a64', 'snapshot', 'shop', 'orders', '{"id":23}', NULL, '{"id":23,"phone":"138****0023","create_time":"2025-06-14 01:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('24', '0000000000000018435e8cba379883fa8dc27a36d5e49bb9', 'snapshot', 'shop', 'orders', '{"id":24}', NULL, '{"id":24,"phone":"138****0024","create_time":"2025-06-14 01:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('25', '000000000000001951b6e1d4ab2071b62fb11f11dd80f8bf', 'snapshot', 'shop', 'orders', '{"id":25}', NULL, '{"id":25,"phone":"138****0025","create_time":"2025-06-14 02:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('26', '000000000000001a1cd175f507297839371a87863700e82f', 'snapshot', 'shop', 'orders', '{"id":26}', NULL, '{"id":26,"phone":"138****0026","create_time":"2025-06-14 02:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('27', '000000000000001b7fc3bec715c63bbfa934024f98cea56a', 'snapshot', 'shop', 'orders', '{"id":27}', NULL, '{"id":27,"phone":"138****0027","create_time":"2025-06-14 02:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('28', '000000000000001cd459dcf5d5fa79f886fdadfc2c912f0b', 'snapshot', 'shop', 'orders', '{"id":28}', NULL, '{"id":28,"phone":"138****0028","create_time":"2025-06-14 02:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('29', '000000000000001d67cbb41707e2fe59a742280de0443b25', 'snapshot', 'shop', 'orders', '{"id":29}', NULL, '{"id":29,"phone":"138****0029","create_time":"2025-06-14 02:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('30', '000000000000001ed4c0e132aceb6a855db87254537199f6', 'snapshot', 'shop', 'orders', '{"id":30}', NULL, '{"id":30,"phone":"138****0030","create_time":"2025-06-14 02:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.566000');
INSERT INTO history VALUES ('31', '000000000000001f1c35c5bd7ff70dd68222e94191090647', 'snapshot', 'shop', 'orders', '{"id":31}', NULL, '{"id":31,"phone":"138****0031","create_time":"2025-06-14 02:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('32', '000000000000002013a55cc0fd91fdb06e583fc9e54de3a3', 'snapshot', 'shop', 'orders', '{"id":32}', NULL, '{"id":32,"phone":"138****0032","create_time":"2025-06-14 02:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('33', '000000000000002124b9f7327477c73240d03e69596dc228', 'snapshot', 'shop', 'orders', '{"id":33}', NULL, '{"id":33,"phone":"138****0033","create_time":"2025-06-14 02:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('34', '0000000000000022b19d2575718ea4df7b67bbbee1a880c4', 'snapshot', 'shop', 'orders', '{"id":34}', NULL, '{"id":34,"phone":"138****0034","create_time":"2025-06-14 02:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('35', '0000000000000023300e880683b138bfa49a3412629aee2a', 'snapshot', 'shop', 'orders', '{"id":35}', NULL, '{"id":35,"phone":"138****0035","create_time":"2025-06-14 02:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('36', '000000000000002454d86efb4aba8939963d0d2b6ca4aeef', 'snapshot', 'shop', 'orders', '{"id":36}', NULL, '{"id":36,"phone":"138****0036","create_time":"2025-06-14 02:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('37', '0000000000000025c4dc3fe99bfce456eee13be2cb89ad94', 'snapshot', 'shop', 'orders', '{"id":37}', NULL, '{"id":37,"phone":"138****0037","create_time":"2025-06-14 03:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('38', '0000000000000026535099666789eeffc4e88368e559b537', 'snapshot', 'shop', 'orders', '{"id":38}', NULL, '{"id":38,"phone":"138****0038","create_time":"2025-06-14 03:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('39', '0000000000000027c0fc28632de5903393bb638f12eeeb37', 'snapshot', 'shop', 'orders', '{"id":39}', NULL, '{"id":39,"phone":"138****0039","create_time":"2025-06-14 03:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('40', '0000000000000028dbc911781fbe711d145db83ab0190ca4', 'snapshot', 'shop', 'orders', '{"id":40}', NULL, '{"id":40,"phone":"138****0040","create_time":"2025-06-14 03:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.580000');
INSERT INTO history VALUES ('41', '0000000000000029716acee4dc21c0b8ddb34628b0356d0a', 'snapshot', 'shop', 'orders', '{"id":41}', NULL, '{"id":41,"phone":"138****0041","create_time":"2025-06-14 03:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('42', '000000000000002a819cd2a85b020f17b0af14f977c0d733', 'snapshot', 'shop', 'orders', '{"id":42}', NULL, '{"id":42,"phone":"138****0042","create_time":"2025-06-14 03:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('43', '000000000000002b9054888bcf46599cc1b14c90743e47e3', 'snapshot', 'shop', 'orders', '{"id":43}', NULL, '{"id":43,"phone":"138****0043","create_time":"2025-06-14 03:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('44', '000000000000002c53cb6d9a167d777a505347eada32195c', 'snapshot', 'shop', 'orders', '{"id":44}', NULL, '{"id":44,"phone":"138****0044","create_time":"2025-06-14 03:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('45', '000000000000002def7de0a5af27e404b284739a37dc1b81', 'snapshot', 'shop', 'orders', '{"id":45}', NULL, '{"id":45,"phone":"138****0045","create_time":"2025-06-14 03:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('46', '000000000000002efcf95afb09384c53f9d84f377f2c5c6f', 'snapshot', 'shop', 'orders', '{"id":46}', NULL, '{"id":46,"phone":"138****0046","create_time":"2025-06-14 03:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('47', '000000000000002f23c9678d9bfd09b9fcc1d13f53ba6c93', 'snapshot', 'shop', 'orders', '{"id":47}', NULL, '{"id":47,"phone":"138****0047","create_time":"2025-06-14 03:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('48', '00000000000000304c0122a3a29ec01457945feeb628e0c9', 'snapshot', 'shop', 'orders', '{"id":48}', NULL, '{"id":48,"phone":"138****0048","create_time":"2025-06-14 03:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('49', '0000000000000031656288a5803a422c8ef16da690abd7a8', 'snapshot', 'shop', 'orders', '{"id":49}', NULL, '{"id":49,"phone":"138****0049","create_time":"2025-06-14 04:04:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('50', '00000000000000324a9200ad21a154e9188a1cb2de33975e', 'snapshot', 'shop', 'orders', '{"id":50}', NULL, '{"id":50,"phone":"138****0050","create_time":"2025-06-14 04:09:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.596000');
INSERT INTO history VALUES ('51', '0000000000000033f4095bc739526cfecd9f73c9bfafbc52', 'snapshot', 'shop', 'orders', '{"id":51}', NULL, '{"id":51,"phone":"138****0051","create_time":"2025-06-14 04:14:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('52', '0000000000000034545b578e479fa22beb6fcd2eb18e000f', 'snapshot', 'shop', 'orders', '{"id":52}', NULL, '{"id":52,"phone":"138****0052","create_time":"2025-06-14 04:19:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('53', '0000000000000035c53f6a83eeeb9bdd214a6aebf7fe169f', 'snapshot', 'shop', 'orders', '{"id":53}', NULL, '{"id":53,"phone":"138****0053","create_time":"2025-06-14 04:24:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('54', '0000000000000036d027885472ad63ec15fd64b1bb1ef62e', 'snapshot', 'shop', 'orders', '{"id":54}', NULL, '{"id":54,"phone":"138****0054","create_time":"2025-06-14 04:29:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('55', '00000000000000373bb1e234dbdb00bad5215eeca16ca888', 'snapshot', 'shop', 'orders', '{"id":55}', NULL, '{"id":55,"phone":"138****0055","create_time":"2025-06-14 04:34:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('56', '0000000000000038620ea07db15bfceae0edf23f9294a0b3', 'snapshot', 'shop', 'orders', '{"id":56}', NULL, '{"id":56,"phone":"138****0056","create_time":"2025-06-14 04:39:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('57', '0000000000000039d87325b3ae20d606ea4b999be95481a5', 'snapshot', 'shop', 'orders', '{"id":57}', NULL, '{"id":57,"phone":"138****0057","create_time":"2025-06-14 04:44:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('58', '000000000000003a2ddfa9b720c3d885d74ebea2e5ee8301', 'snapshot', 'shop', 'orders', '{"id":58}', NULL, '{"id":58,"phone":"138****0058","create_time":"2025-06-14 04:49:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('59', '000000000000003b7a0dcae2ca34ad1b0b765f4a5fcec78a', 'snapshot', 'shop', 'orders', '{"id":59}', NULL, '{"id":59,"phone":"138****0059","create_time":"2025-06-14 04:54:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('60', '000000000000003c67d1ccf54909d994baa3e7a7de6580e4', 'snapshot', 'shop', 'orders', '{"id":60}', NULL, '{"id":60,"phone":"138****0060","create_time":"2025-06-14 04:59:00.000"}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-01-04 17:25:24.604000');
INSERT INTO history VALUES ('61', '000000000000000466d5abe7c3001301e7283605358c01a6', 'insert', 'shop', 'orders', '{"id":61}', NULL, '{"id":61,"phone":"139****0061","create_time":"2025-06-14 05:04:00.000"}', NULL, NULL, 'binlog.000001', '2312', '0', '5a4e9017-0000-4000-8000-000000000001:4', '2027-01-04 17:25:24.951818', '2027-01-04 17:25:24.952000');
INSERT INTO history VALUES ('62', '0000000000000005c2d06a29953a654086c7e6134caa3d8d', 'ddl', 'shop', 'orders', NULL, NULL, NULL, NULL, 'ALTER TABLE `shop`.`orders` ADD COLUMN `note` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci NULL AFTER `id`', 'binlog.000001', '2622', '0', '5a4e9017-0000-4000-8000-000000000001:5', '2027-01-04 17:25:24.000000', '2027-01-04 17:25:24.960000');
INSERT INTO history VALUES ('63', '0000000000000006d0c2f8539543ff6a3dbdb9750c3457e7', 'update', 'shop', 'orders', '{"id":61}', '{"id":61,"note":null,"phone":"139****0061","create_time":"2025-06-14 05:04:00.000"}', '{"id":61,"note":"加急","phone":"139****0061","create_time":"2025-06-14 05:04:00.000"}', '["note"]', NULL, 'binlog.000001', '2836', '0', '5a4e9017-0000-4000-8000-000000000001:6', '2027-01-04 17:25:24.961041', '2027-01-04 17:25:24.963000');
CREATE TABLE `orders` (
  `id` int NOT NULL,
  `note` varchar(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci DEFAULT NULL,
  `phone` varchar(11) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `create_time` datetime(3) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci COMMENT='Created by CDC Kit';
INSERT INTO orders VALUES ('1', NULL, '138****0001', '2025-06-14 00:04:00.000');
INSERT INTO orders VALUES ('2', NULL, '138****0002', '2025-06-14 00:09:00.000');
INSERT INTO orders VALUES ('3', NULL, '138****0003', '2025-06-14 00:14:00.000');
INSERT INTO orders VALUES ('4', NULL, '138****0004', '2025-06-14 00:19:00.000');
INSERT INTO orders VALUES ('5', NULL, '138****0005', '2025-06-14 00:24:00.000');
INSERT INTO orders VALUES ('6', NULL, '138****0006', '2025-06-14 00:29:00.000');
INSERT INTO orders VALUES ('7', NULL, '138****0007', '2025-06-14 00:34:00.000');
INSERT INTO orders VALUES ('8', NULL, '138****0008', '2025-06-14 00:39:00.000');
INSERT INTO orders VALUES ('9', NULL, '138****0009', '2025-06-14 00:44:00.000');
INSERT INTO orders VALUES ('10', NULL, '138****0010', '2025-06-14 00:49:00.000');
INSERT INTO orders VALUES ('11', NULL, '138****0011', '2025-06-14 00:54:00.000');
INSERT INTO orders VALUES ('12', NULL, '138****0012', '2025-06-14 00:59:00.000');
INSERT INTO orders VALUES ('13', NULL, '138****0013', '2025-06-14 01:04:00.000');
INSERT INTO orders VALUES ('14', NULL, '138****0014', '2025-06-14 01:09:00.000');
INSERT INTO orders VALUES ('15', NULL, '138****0015', '2025-06-14 01:14:00.000');
INSERT INTO orders VALUES ('16', NULL, '138****0016', '2025-06-14 01:19:00.000');
INSERT INTO orders VALUES ('17', NULL, '138****0017', '2025-06-14 01:24:00.000');
INSERT INTO orders VALUES ('18', NULL, '138****0018', '2025-06-14 01:29:00.000');
INSERT INTO orders VALUES ('19', NULL, '138****0019', '2025-06-14 01:34:00.000');
INSERT INTO orders VALUES ('20', NULL, '138****0020', '2025-06-14 01:39:00.000');
INSERT INTO orders VALUES ('21', NULL, '138****0021', '2025-06-14 01:44:00.000');
INSERT INTO orders VALUES ('22', NULL, '138****0022', '2025-06-14 01:49:00.000');
INSERT INTO orders VALUES ('23', NULL, '138****0023', '2025-06-14 01:54:00.000');
INSERT INTO orders VALUES ('24', NULL, '138****0024', '2025-06-14 01:59:00.000');
INSERT INTO orders VALUES ('25', NULL, '138****0025', '2025-06-14 02:04:00.000');
INSERT INTO orders VALUES ('26', NULL, '138****0026', '2025-06-14 02:09:00.000');
INSERT INTO orders VALUES ('27', NULL, '138****0027', '2025-06-14 02:14:00.000');
INSERT INTO orders VALUES ('28', NULL, '138****0028', '2025-06-14 02:19:00.000');
INSERT INTO orders VALUES ('29', NULL, '138****0029', '2025-06-14 02:24:00.000');
INSERT INTO orders VALUES ('30', NULL, '138****0030', '2025-06-14 02:29:00.000');
INSERT INTO orders VALUES ('31', NULL, '138****0031', '2025-06-14 02:34:00.000');
INSERT INTO orders VALUES ('32', NULL, '138****0032', '2025-06-14 02:39:00.000');
INSERT INTO orders VALUES ('33', NULL, '138****0033', '2025-06-14 02:44:00.000');
INSERT INTO orders VALUES ('34', NULL, '138****0034', '2025-06-14 02:49:00.000');
INSERT INTO orders VALUES ('35', NULL, '138****0035', '2025-06-14 02:54:00.000');
INSERT INTO orders VALUES ('36', NULL, '138****0036', '2025-06-14 02:59:00.000');
INSERT INTO orders VALUES ('37', NULL, '138****0037', '2025-06-14 03:04:00.000');
INSERT INTO orders VALUES ('38', NULL, '138****0038', '2025-06-14 03:09:00.000');
INSERT INTO orders VALUES ('39', NULL, '138****0039', '2025-06-14 03:14:00.000');
INSERT INTO orders VALUES ('40', NULL, '138****0040', '2025-06-14 03:19:00.000');
INSERT INTO orders VALUES ('41', NULL, '138****0041', '2025-06-14 03:24:00.000');
INSERT INTO orders VALUES ('42', NULL, '138****0042', '2025-06-14 03:29:00.000');
INSERT INTO orders VALUES ('43', NULL, '138****0043', '2025-06-14 03:34:00.000');
INSERT INTO orders VALUES ('44', NULL, '138****0044', '2025-06-14 03:39:00.000');
INSERT INTO orders VALUES ('45', NULL, '138****0045', '2025-06-14 03:44:00.000');
INSERT INTO orders VALUES ('46', NULL, '138****0046', '2025-06-14 03:49:00.000');
INSERT INTO orders VALUES ('47', NULL, '138****0047', '2025-06-14 03:54:00.000');
INSERT INTO orders VALUES ('48', NULL, '138****0048', '2025-06-14 03:59:00.000');
INSERT INTO orders VALUES ('49', NULL, '138****0049', '2025-06-14 04:04:00.000');
INSERT INTO orders VALUES ('50', NULL, '138****0050', '2025-06-14 04:09:00.000');
INSERT INTO orders VALUES ('51', NULL, '138****0051', '2025-06-14 04:14:00.000');
INSERT INTO orders VALUES ('52', NULL, '138****0052', '2025-06-14 04:19:00.000');
INSERT INTO orders VALUES ('53', NULL, '138****0053', '2025-06-14 04:24:00.000');
INSERT INTO orders VALUES ('54', NULL, '138****0054', '2025-06-14 04:29:00.000');
INSERT INTO orders VALUES ('55', NULL, '138****0055', '2025-06-14 04:34:00.000');
INSERT INTO orders VALUES ('56', NULL, '138****0056', '2025-06-14 04:39:00.000');
INSERT INTO orders VALUES ('57', NULL, '138****0057', '2025-06-14 04:44:00.000');
INSERT INTO orders VALUES ('58', NULL, '138****0058', '2025-06-14 04:49:00.000');
INSERT INTO orders VALUES ('59', NULL, '138****0059', '2025-06-14 04:54:00.000');
INSERT INTO orders VALUES ('60', NULL, '138****0060', '2025-06-14 04:59:00.000');
INSERT INTO orders VALUES ('61', '加急', '139****0061', '2025-06-14 05:04:00.000');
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
INSERT INTO replica_positions VALUES ('replica', '0944b3cea533161eb43f90b616128ca5', '7f16b75c-f622-4619-b83e-b864b1abc5f9/0', '1', '4', '0', '[{"position":{"serverId":1,"file":"binlog.000001","offset":2836,"ordinal":0,"gtid":"5a4e9017-0000-4000-8000-000000000001:6"},"count":1}]');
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
INSERT INTO replica_tables VALUES ('replica', '0944b3cea533161eb43f90b616128ca5', '21bc069d7cc473d88a9bfdb368407cd0', '0', '2', '{"member":{"source":{"database":"shop","table":"orders"},"target":{"database":"cdckit_stored_copy","table":"orders"},"merged":false},"copyId":"69a1a0e9-2a7f-4ec4-92be-4266adb938c6","sharesRows":false,"pending":null,"submissions":["7f16b75c-f622-4619-b83e-b864b1abc5f9"],"restart":null}', '{"id":{"database":"shop","table":"orders"},"columns":[{"name":"id","type":{"name":"INT","length":-1,"scale":-1,"unsigned":false,"labels":[],"zerofill":false},"nullable":false,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"note","type":{"name":"VARCHAR","length":20,"scale":-1,"unsigned":false,"labels":[],"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci","zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"phone","type":{"name":"VARCHAR","length":11,"scale":-1,"unsigned":false,"labels":[],"charset":"utf8mb4","collation":"utf8mb4_bin","zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false},{"name":"create_time","type":{"name":"DATETIME","length":-1,"scale":3,"unsigned":false,"labels":[],"zerofill":false},"nullable":true,"autoIncrement":false,"invisible":false,"stored":false,"onUpdateNow":false}],"primaryKey":["id"],"keyPrefixes":[],"indexes":[],"foreignKeys":[],"charset":"utf8mb4","collation":"utf8mb4_0900_ai_ci"}');
CREATE TABLE `writers` (
  `writer` char(36) COLLATE utf8mb4_bin NOT NULL,
  `batch` bigint NOT NULL,
  `written_at` datetime(6) NOT NULL,
  PRIMARY KEY (`writer`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO writers VALUES ('11ce8eaf-a2ef-4ba5-88d4-f86eba55c459', '8', '2027-01-04 17:25:25.067074');
INSERT INTO writers VALUES ('d016e338-cd15-4a7b-a4dd-1ed21deb7754', '4', '2027-01-04 17:25:25.018621');
