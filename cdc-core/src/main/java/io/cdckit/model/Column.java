package io.cdckit.model;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One column of a table.
 *
 * @param defaultValue absent for no default and for {@code DEFAULT NULL}
 * @param generatedAs the MySQL expression of a generated column
 * @param stored whether a generated column is {@code STORED} rather than {@code VIRTUAL}
 * @param onUpdateNow whether it has {@code ON UPDATE CURRENT_TIMESTAMP}
 */
public record Column(
        String name,
        ColumnType type,
        boolean nullable,
        @Nullable ColumnDefault defaultValue,
        boolean autoIncrement,
        @Nullable String generatedAs,
        boolean invisible,
        @Nullable String comment,
        boolean stored,
        boolean onUpdateNow)
        implements Serializable {

    /** A column with no {@code ON UPDATE} that, if generated, is virtual. */
    public Column(
            String name,
            ColumnType type,
            boolean nullable,
            @Nullable ColumnDefault defaultValue,
            boolean autoIncrement,
            @Nullable String generatedAs,
            boolean invisible,
            @Nullable String comment) {
        this(
                name,
                type,
                nullable,
                defaultValue,
                autoIncrement,
                generatedAs,
                invisible,
                comment,
                false,
                false);
    }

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
                comment,
                stored,
                onUpdateNow);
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
                comment,
                stored,
                onUpdateNow);
    }

    /** This column, allowing NULL or not. */
    public Column withNullable(boolean value) {
        return new Column(
                name,
                type,
                value,
                defaultValue,
                autoIncrement,
                generatedAs,
                invisible,
                comment,
                stored,
                onUpdateNow);
    }

    /** This column with another default, or none. */
    public Column withDefault(@Nullable ColumnDefault value) {
        return new Column(
                name,
                type,
                nullable,
                value,
                autoIncrement,
                generatedAs,
                invisible,
                comment,
                stored,
                onUpdateNow);
    }

    /** This column, hidden from {@code SELECT *} or not. */
    public Column withInvisible(boolean value) {
        return new Column(
                name,
                type,
                nullable,
                defaultValue,
                autoIncrement,
                generatedAs,
                value,
                comment,
                stored,
                onUpdateNow);
    }

    /** This column holding only what is written to it: not generated, numbered or stamped. */
    public Column withoutAutomaticValues() {
        return new Column(
                name, type, nullable, defaultValue, false, null, invisible, comment, false, false);
    }
}
