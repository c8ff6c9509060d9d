package io.cdckit.source.internal.log;

import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;

/** Reads what a table map always says of a column: enough to find where each value ends. */
final class LoggedColumn {
    static final int TYPED_ARRAY = 20;

    private LoggedColumn() {}

    /**
     * The column's type as it is stored. Text comes as its binary twin, with its length in bytes,
     * and the length of an {@code ENUM} or {@code SET} is the size of its values.
     */
    static ColumnType read(int code, ByteReader metadata) {
        return switch (code) {
            case 1 -> ColumnType.of(MySqlType.TINYINT);
            case 2 -> ColumnType.of(MySqlType.SMALLINT);
            case 9 -> ColumnType.of(MySqlType.MEDIUMINT);
            case 3 -> ColumnType.of(MySqlType.INT);
            case 8 -> ColumnType.of(MySqlType.BIGINT);
            case 13 -> ColumnType.of(MySqlType.YEAR);
            case 10, 14 -> ColumnType.of(MySqlType.DATE);
            case 4 -> ignoring(metadata, MySqlType.FLOAT);
            case 5 -> ignoring(metadata, MySqlType.DOUBLE);
            case 242 -> ignoring(metadata, MySqlType.VECTOR);
            case 245 -> ignoring(metadata, MySqlType.JSON);
            case 255 -> ignoring(metadata, MySqlType.GEOMETRY);
            case 17 -> temporal(metadata, MySqlType.TIMESTAMP);
            case 18 -> temporal(metadata, MySqlType.DATETIME);
            case 19 -> temporal(metadata, MySqlType.TIME);
            case 16 -> sized(MySqlType.BIT, within(metadata.u8() + 8 * metadata.u8(), 1, 64));
            case 15 -> sized(MySqlType.VARBINARY, metadata.u16());
            case 246 -> {
                int precision = within(metadata.u8(), 1, 65);
                yield ColumnType.of(
                        MySqlType.DECIMAL, precision, within(metadata.u8(), 0, precision));
            }
            case 252 ->
                    ColumnType.of(
                            switch (within(metadata.u8(), 1, 4)) {
                                case 1 -> MySqlType.TINYBLOB;
                                case 2 -> MySqlType.BLOB;
                                case 3 -> MySqlType.MEDIUMBLOB;
                                default -> MySqlType.LONGBLOB;
                            });
            case 254 -> fixed(metadata.u8(), metadata.u8());
            case TYPED_ARRAY -> typedArray(metadata);
            default ->
                    throw new LogFault(
                            "A column has the unknown type "
                                    + code
                                    + ". This source reads the logs of MySQL 8.0 to 9.");
        };
    }

    private static ColumnType fixed(int realType, int size) {
        return switch (realType) {
            case 247 -> sized(MySqlType.ENUM, within(size, 1, 2));
            case 248 -> sized(MySqlType.SET, within(size, 1, 8));
            // Two bits of the length are hidden, inverted, in the type.
            default -> sized(MySqlType.BINARY, (~realType & 0x30) << 4 | size);
        };
    }

    /** The hidden column of a multi-valued index, whose values are JSON arrays. */
    private static ColumnType typedArray(ByteReader metadata) {
        metadata.take(
                switch (metadata.u8()) {
                    case 15 -> 3;
                    case 246 -> 2;
                    case 17, 18, 19 -> 1;
                    default -> 0;
                });
        return ColumnType.of(MySqlType.JSON);
    }

    private static ColumnType ignoring(ByteReader metadata, MySqlType name) {
        metadata.take(1);
        return ColumnType.of(name);
    }

    private static ColumnType temporal(ByteReader metadata, MySqlType name) {
        return ColumnType.of(name, ColumnType.UNSPECIFIED, within(metadata.u8(), 0, 6));
    }

    private static ColumnType sized(MySqlType name, int length) {
        return ColumnType.of(name, length, ColumnType.UNSPECIFIED);
    }

    private static int within(int value, int least, int most) {
        if (value < least || value > most) {
            throw LogFault.damaged("a table map gives a column an impossible size");
        }
        return value;
    }

    /** The name that {@link #read} gives to columns of a declared type. */
    static MySqlType storedAs(MySqlType declared) {
        return switch (declared) {
            case CHAR -> MySqlType.BINARY;
            case VARCHAR -> MySqlType.VARBINARY;
            case TINYTEXT -> MySqlType.TINYBLOB;
            case TEXT -> MySqlType.BLOB;
            case MEDIUMTEXT -> MySqlType.MEDIUMBLOB;
            case LONGTEXT -> MySqlType.LONGBLOB;
            case POINT,
                    LINESTRING,
                    POLYGON,
                    MULTIPOINT,
                    MULTILINESTRING,
                    MULTIPOLYGON,
                    GEOMETRYCOLLECTION ->
                    MySqlType.GEOMETRY;
            default -> declared;
        };
    }

    /** The text type that is stored like this binary one. */
    static MySqlType asText(MySqlType stored) {
        for (MySqlType declared : MySqlType.values()) {
            if (declared != stored && storedAs(declared) == stored) {
                return declared;
            }
        }
        return stored;
    }
}
