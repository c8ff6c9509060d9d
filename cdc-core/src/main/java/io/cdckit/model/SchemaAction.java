package io.cdckit.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of a {@link SchemaChange}. The records' names and components are a stored format. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "action")
public sealed interface SchemaAction {

    /**
     * The table was created. In a change with no position, it announces a table that the snapshot
     * found, and may be repeated.
     */
    record CreateTable(TableDefinition definition) implements SchemaAction {}

    /** The table was dropped. */
    record DropTable() implements SchemaAction {}

    /** The table was emptied. */
    record TruncateTable() implements SchemaAction {}

    /**
     * The table was renamed.
     *
     * @param captured whether the source goes on reading it under the new name
     */
    record RenameTable(TableId to, boolean captured) implements SchemaAction {}

    /**
     * A table that was not captured took this name, as at the end of an online schema change. The
     * stream has not carried that table's rows. The change has no {@code before} if the name was
     * free, or its last table is not known.
     */
    record ReplaceTable(TableDefinition definition) implements SchemaAction {}

    /** Where a column goes: after the named one, or first if none is named. */
    record Placement(@Nullable String after) {}

    /** A column was added, at the end unless placed. */
    record AddColumn(Column column, @Nullable Placement placement) implements SchemaAction {}

    /** A column was dropped. */
    record DropColumn(String name) implements SchemaAction {}

    /** A column was renamed and is otherwise the same. */
    record RenameColumn(String from, String to) implements SchemaAction {}

    /** A column was declared anew, perhaps with another name, type or place. */
    record ModifyColumn(String from, Column column, @Nullable Placement placement)
            implements SchemaAction {}

    /** A column's default was set or dropped. Existing rows are not touched. */
    record SetDefault(String column, @Nullable ColumnDefault value) implements SchemaAction {}

    /** A column was hidden from {@code SELECT *}, or shown again. */
    record SetInvisible(String column, boolean invisible) implements SchemaAction {}

    /** The primary key was dropped. */
    record DropPrimaryKey() implements SchemaAction {}

    /**
     * A primary key was added.
     *
     * @param prefixes as {@link TableDefinition#keyPrefixes()}
     */
    record AddPrimaryKey(List<String> columns, List<Integer> prefixes) implements SchemaAction {
        /** A key on whole columns. */
        public AddPrimaryKey(List<String> columns) {
            this(columns, List.of());
        }
    }

    /** An index was added. */
    record AddIndex(Index index) implements SchemaAction {}

    /** An index was dropped. */
    record DropIndex(String name) implements SchemaAction {}

    /** An index was renamed. */
    record RenameIndex(String from, String to) implements SchemaAction {}

    /** A foreign key was added. */
    record AddForeignKey(ForeignKey key) implements SchemaAction {}

    /** A foreign key was dropped. */
    record DropForeignKey(String name) implements SchemaAction {}

    /** A constraint was dropped by name alone: a unique index, a foreign key or a check. */
    record DropConstraint(String name) implements SchemaAction {}

    /**
     * The table's default character set or collation changed.
     *
     * @param convert whether its text columns were converted too
     */
    record ChangeCharset(@Nullable String charset, @Nullable String collation, boolean convert)
            implements SchemaAction {}

    /**
     * Partitions or tablespaces changed.
     *
     * @param clause the part of the statement that says how
     * @param changesRows whether rows came or went with no row events, as by {@code DROP PARTITION}
     */
    record ChangeStorage(String clause, boolean changesRows) implements SchemaAction {}

    /**
     * The statement's effect on rows cannot be derived from it, so the source will send the whole
     * table again, after a {@link Mark.CopyTable}.
     */
    record CopyAgain() implements SchemaAction {}

    /** A statement on this table that could not be understood, so anything may have changed. */
    record Unparsed(String reason) implements SchemaAction {}
}
