package io.cdckit.source.internal.follow;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;

/** Tells the DDL whose effect on rows follows from its text from the DDL whose effect does not. */
final class UnloggedChanges {
    /** {@code STRICT_TRANS_TABLES} and {@code STRICT_ALL_TABLES}. */
    private static final long STRICT_MODES = 3L << 21;

    private static final Set<MySqlType> INTEGERS =
            EnumSet.of(
                    MySqlType.TINYINT,
                    MySqlType.SMALLINT,
                    MySqlType.MEDIUMINT,
                    MySqlType.INT,
                    MySqlType.BIGINT);
    private static final Set<MySqlType> TEXTS =
            EnumSet.of(
                    MySqlType.TINYTEXT, MySqlType.TEXT, MySqlType.MEDIUMTEXT, MySqlType.LONGTEXT);
    private static final Set<MySqlType> BLOBS =
            EnumSet.of(
                    MySqlType.TINYBLOB, MySqlType.BLOB, MySqlType.MEDIUMBLOB, MySqlType.LONGBLOB);

    /** In a strict mode, a statement that would cut a value off fails, and so is not in the log. */
    private final boolean strict;

    private UnloggedChanges(boolean strict) {
        this.strict = strict;
    }

    /**
     * Whether the change may have added or removed rows, or given them values of its own making.
     */
    static boolean follow(SchemaChange change, long sqlMode) {
        UnloggedChanges judge = new UnloggedChanges((sqlMode & STRICT_MODES) != 0);
        TableDefinition before = change.before();
        TableDefinition after = change.after();
        return before == null
                || after == null
                || change.actions().stream()
                        .anyMatch(action -> judge.rewrites(action, before, after));
    }

    private boolean rewrites(SchemaAction action, TableDefinition before, TableDefinition after) {
        if (action instanceof SchemaAction.AddColumn add) {
            return isComputed(add.column());
        } else if (action instanceof SchemaAction.ModifyColumn modify) {
            return !keepsValues(
                    column(before, modify.from()), column(after, modify.column().name()));
        } else if (action instanceof SchemaAction.ChangeStorage storage) {
            return storage.changesRows();
        } else if (action instanceof SchemaAction.ChangeCharset change) {
            return change.convert()
                    && ("binary".equals(change.charset())
                            || (!strict && !"utf8mb4".equals(change.charset())));
        } else if (action instanceof SchemaAction.AddPrimaryKey) {
            return !strict; // NULLs become zeros
        }
        return action instanceof SchemaAction.Unparsed
                || action instanceof SchemaAction.ReplaceTable;
    }

    private static Column column(TableDefinition table, String name) {
        return table.columns().get(table.require(name));
    }

    private static boolean isComputed(Column column) {
        ColumnDefault value = column.defaultValue();
        return column.autoIncrement()
                || column.generatedAs() != null
                || (value != null
                        && (value.kind() == ColumnDefault.Kind.NOW
                                || value.kind() == ColumnDefault.Kind.EXPRESSION));
    }

    private boolean keepsValues(Column from, Column to) {
        boolean fillsNulls = from.nullable() && !to.nullable();
        return (to.generatedAs() == null || to.generatedAs().equals(from.generatedAs()))
                && (from.autoIncrement() || !to.autoIncrement())
                && (!fillsNulls || (strict && to.type().name() != MySqlType.TIMESTAMP))
                && keepsValues(from.type(), to.type());
    }

    private boolean keepsValues(ColumnType from, ColumnType to) {
        boolean sameText =
                strict
                        || "utf8mb4".equals(to.charset())
                        || Objects.equals(from.charset(), to.charset());
        if (from.name() != to.name()) {
            boolean grows = to.name().compareTo(from.name()) > 0;
            if (INTEGERS.contains(from.name())) {
                return INTEGERS.contains(to.name())
                        && (strict || (grows && (from.unsigned() || !to.unsigned())));
            }
            if (from.kind() == ValueKind.TEXT && TEXTS.contains(to.name())) {
                return sameText && (TEXTS.contains(from.name()) ? grows : strict);
            }
            return (BLOBS.contains(from.name()) && BLOBS.contains(to.name()) && grows)
                    || (from.name() == MySqlType.CHAR
                            && to.name() == MySqlType.VARCHAR
                            && sameText
                            && to.length() >= from.length());
        }
        boolean sameSign = strict || from.unsigned() == to.unsigned();
        return switch (from.name()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> sameSign;
            case DECIMAL ->
                    sameSign
                            && from.scale() == to.scale()
                            && (strict || to.length() >= from.length());
            case FLOAT, DOUBLE ->
                    sameSign && from.length() == to.length() && from.scale() == to.scale();
            case TIME, DATETIME, TIMESTAMP -> to.scale() >= from.scale();
            // Even a strict mode lets trailing spaces be cut.
            case CHAR, VARCHAR, VARBINARY -> sameText && to.length() >= from.length();
            case BINARY, BIT, VECTOR -> to.length() == from.length();
            case ENUM -> to.labels().containsAll(from.labels());
            case SET ->
                    to.labels().stream()
                            .filter(from.labels()::contains)
                            .toList()
                            .equals(from.labels());
            default -> sameText;
        };
    }
}
