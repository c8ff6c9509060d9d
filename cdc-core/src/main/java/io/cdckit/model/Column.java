package io.cdckit.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table.
 *
 * @param defaultValue absent for no default and for {@code DEFAULT NULL}
 * @param generatedAs the MySQL expression of a generated column
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable ColumnDefault defaultValue,
        boolean autoIncrement,
        @Nullable String generatedAs,
        boolean invisible,
        @Nullable String comment)
        implements Serializable {

    /** A plain column with no default. */
    public static Column of(String name, ColumnType type, boolean nullable) {
        return new Column(name, type, nullable, null, false, null, false, null);
    }

    /** This column under another name. */
    public Column withName(String value) {
        return new Column(
                value,
                type,
                nullable,
                defaultValue,
                autoIncrement,
                generatedAs,
                invisible,
                comment);
    }

    /** This column with another type. */
    public Column withType(ColumnType value) {
        return new Column(
                name,
                value,
                nullable,
                defaultValue,
                autoIncrement,
                generatedAs,
                invisible,
                comment);
    }

    /** This column, allowing NULL or not. */
    public Column withNullable(boolean value) {
        return new Column(
                name, type, value, defaultValue, autoIncrement, generatedAs, invisible, comment);
    }

    /** This column with another default, or none. */
    public Column withDefault(@Nullable ColumnDefault value) {
        return new Column(
                name, type, nullable, value, autoIncrement, generatedAs, invisible, comment);
    }
}
