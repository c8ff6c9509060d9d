package io.cdckit.format;

import io.cdckit.model.ColumnType;
import java.sql.Types;

/** The {@link Types} code of a column, which Debezium and Canal send. */
final class JdbcTypes {
    private JdbcTypes() {}

    static int of(ColumnType type) {
        return switch (type.name()) {
            case TINYINT -> Types.TINYINT;
            case SMALLINT -> Types.SMALLINT;
            case MEDIUMINT, INT, YEAR -> Types.INTEGER;
            case BIGINT -> Types.BIGINT;
            case DECIMAL -> Types.DECIMAL;
            case FLOAT -> Types.REAL;
            case DOUBLE -> Types.DOUBLE;
            case BIT -> Types.BIT;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case DATETIME, TIMESTAMP -> Types.TIMESTAMP;
            case CHAR, ENUM, SET -> Types.CHAR;
            case VARCHAR, JSON -> Types.VARCHAR;
            case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT -> Types.CLOB;
            default -> Types.BLOB;
        };
    }
}
