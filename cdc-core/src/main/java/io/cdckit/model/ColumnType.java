package io.cdckit.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's declared type.
 *
 * @param name the type without its parameters
 * @param length characters, bytes, bits, dimensions, display width or decimal precision, or {@link
 *     #UNSPECIFIED}
 * @param scale digits after the point, of a number or of seconds. A temporal type has {@link
 *     #UNSPECIFIED} only where the source could not tell.
 * @param unsigned whether a number is {@code UNSIGNED}
 * @param labels the labels of an {@code ENUM} or {@code SET}, unescaped
 * @param charset the character set of text, where known
 * @param collation the collation of text, where known
 * @param srid the reference system a spatial column is bound to
 * @param zerofill whether MySQL prints a number with leading zeros
 */
public record ColumnType(
        MySqlType name,
        int length,
        int scale,
        boolean unsigned,
        List<String> labels,
        @Nullable String charset,
        @Nullable String collation,
        @Nullable Long srid,
        boolean zerofill)
        implements Serializable {

    /** A length or scale that was not declared, or is not known. */
    public static final int UNSPECIFIED = -1;

    public ColumnType {
        labels = List.copyOf(labels);
    }

    /** A type without {@code ZEROFILL}. */
    public ColumnType(
            MySqlType name,
            int length,
            int scale,
            boolean unsigned,
            List<String> labels,
            @Nullable String charset,
            @Nullable String collation,
            @Nullable Long srid) {
        this(name, length, scale, unsigned, labels, charset, collation, srid, false);
    }

    /** A type with no parameters. */
    public static ColumnType of(MySqlType name) {
        return of(name, UNSPECIFIED, UNSPECIFIED);
    }

    /** A type with a length and a scale. */
    public static ColumnType of(MySqlType name, int length, int scale) {
        return new ColumnType(name, length, scale, false, List.of(), null, null, null);
    }

    /** This type, signed or not. */
    public ColumnType withUnsigned(boolean value) {
        return new ColumnType(
                name, length, scale, value, labels, charset, collation, srid, zerofill && value);
    }

    /** This type with these labels. */
    public ColumnType withLabels(List<String> value) {
        return new ColumnType(
                name, length, scale, unsigned, value, charset, collation, srid, zerofill);
    }

    /** This type in another character set. */
    public ColumnType withCharset(@Nullable String newCharset, @Nullable String newCollation) {
        return new ColumnType(
                name, length, scale, unsigned, labels, newCharset, newCollation, srid, zerofill);
    }

    /** How values of this type are held. Integers take the narrowest class that holds the range. */
    public ValueKind kind() {
        return switch (name) {
            case TINYINT, SMALLINT, MEDIUMINT, YEAR -> ValueKind.INT;
            case INT -> unsigned ? ValueKind.LONG : ValueKind.INT;
            case BIGINT -> unsigned ? ValueKind.BIG_INTEGER : ValueKind.LONG;
            case BIT -> bitKind();
            case DECIMAL -> ValueKind.DECIMAL;
            case FLOAT -> ValueKind.FLOAT;
            case DOUBLE -> ValueKind.DOUBLE;
            case DATE -> ValueKind.DATE;
            case TIME -> ValueKind.TIME;
            case DATETIME -> ValueKind.DATETIME;
            case TIMESTAMP -> ValueKind.TIMESTAMP;
            case CHAR, VARCHAR, TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT, ENUM, SET -> ValueKind.TEXT;
            case JSON -> ValueKind.JSON;
            case BINARY, VARBINARY, TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB, VECTOR -> ValueKind.BYTES;
            case GEOMETRY,
                    POINT,
                    LINESTRING,
                    POLYGON,
                    MULTIPOINT,
                    MULTILINESTRING,
                    MULTIPOLYGON,
                    GEOMETRYCOLLECTION ->
                    ValueKind.GEOMETRY;
        };
    }

    private ValueKind bitKind() {
        if (length <= 1) {
            return ValueKind.BOOLEAN;
        }
        if (length < Integer.SIZE) {
            return ValueKind.INT;
        }
        return length < Long.SIZE ? ValueKind.LONG : ValueKind.BIG_INTEGER;
    }
}
