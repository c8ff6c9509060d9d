package io.cdckit.model;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.format.internal.JsonRowWriter;
import io.cdckit.model.internal.ModelTypes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/** One change to one MySQL table: a row, a truncation or a schema change. Immutable. */
@TypeInfo(ModelTypes.Factory.class)
public final class DataChangeInfo {
    /** The change time of a change that has none. */
    @Internal public static final long NO_TIME = Long.MIN_VALUE;

    /** A bit of {@link #flags()}. */
    @Internal public static final int ENDS_TRANSACTION = 1;

    /** A bit of {@link #flags()}. */
    @Internal public static final int SKIPS_FOREIGN_KEYS = 2;

    private static final TableId NO_TABLE = new TableId("", "");

    private final Operation operation;
    private final TableId table;
    private final @Nullable TableId shard;
    private final @Nullable RowImage before;
    private final @Nullable RowImage after;
    private final @Nullable Object detail;
    private final @Nullable Position position;
    private final long changeTimeMicros;
    private final long readTimeMillis;
    private final int flags;

    private DataChangeInfo(
            Operation operation,
            TableId table,
            @Nullable TableId shard,
            @Nullable RowImage before,
            @Nullable RowImage after,
            @Nullable Object detail,
            @Nullable Position position,
            long changeTimeMicros,
            long readTimeMillis,
            int flags) {
        this.operation = operation;
        this.table = table;
        this.shard = shard;
        this.before = before;
        this.after = after;
        this.detail = detail;
        this.position = position;
        this.changeTimeMicros = changeTimeMicros;
        this.readTimeMillis = readTimeMillis;
        this.flags = flags;
    }

    /** A row read from the table. */
    public static DataChangeInfo snapshot(RowImage row) {
        return row(Operation.SNAPSHOT, null, row, null, NO_TIME, 0);
    }

    /** An inserted row. */
    public static DataChangeInfo insert(RowImage after) {
        return row(Operation.INSERT, null, after, null, NO_TIME, 0);
    }

    /** A changed row. */
    public static DataChangeInfo update(RowImage before, RowImage after) {
        return row(Operation.UPDATE, before, after, null, NO_TIME, 0);
    }

    /** A deleted row. */
    public static DataChangeInfo delete(RowImage before) {
        return row(Operation.DELETE, before, null, null, NO_TIME, 0);
    }

    /** A schema change, or a {@link Operation#TRUNCATE} if that is all it does. */
    public static DataChangeInfo ddl(TableId table, SchemaChange change) {
        boolean truncate = change.actions().equals(List.of(new SchemaAction.TruncateTable()));
        return new DataChangeInfo(
                truncate ? Operation.TRUNCATE : Operation.DDL,
                table,
                null,
                null,
                null,
                change,
                null,
                NO_TIME,
                0,
                0);
    }

    /** A source's note. */
    public static DataChangeInfo mark(Mark mark) {
        TableId table = mark instanceof Mark.OfTable note ? note.definition().id() : NO_TABLE;
        return new DataChangeInfo(
                Operation.MARK, table, null, null, null, mark, null, NO_TIME, 0, 0);
    }

    /** A row change in one step, for sources. */
    @Internal
    public static DataChangeInfo row(
            Operation operation,
            @Nullable RowImage before,
            @Nullable RowImage after,
            @Nullable Position position,
            long changeTimeMicros,
            long readTimeMillis) {
        checkArgument(
                operation.isRow()
                        && (before != null)
                                == (operation == Operation.UPDATE || operation == Operation.DELETE)
                        && (after == null) == (operation == Operation.DELETE),
                "These images do not make a change of kind %s",
                operation);
        TableId table = Objects.requireNonNull(after != null ? after : before).definition().id();
        return new DataChangeInfo(
                operation,
                table,
                null,
                before,
                after,
                null,
                position,
                changeTimeMicros,
                readTimeMillis,
                0);
    }

    /** This change at a place in the log, made at one time and read at another. */
    public DataChangeInfo at(
            @Nullable Position newPosition, @Nullable Instant changeTime, Instant readTime) {
        long micros =
                changeTime == null
                        ? NO_TIME
                        : changeTime.getEpochSecond() * 1_000_000 + changeTime.getNano() / 1000;
        return with(shard, newPosition, micros, readTime.toEpochMilli(), flags);
    }

    /**
     * This change with the shard, position, times and transaction end of the one it was derived
     * from.
     */
    public DataChangeInfo withOriginOf(DataChangeInfo origin) {
        return with(
                origin.shard,
                origin.position,
                origin.changeTimeMicros,
                origin.readTimeMillis,
                origin.flags);
    }

    /** This change, as the last of its transaction or not. */
    public DataChangeInfo withEndsTransaction(boolean value) {
        return withFlag(ENDS_TRANSACTION, value);
    }

    /** This change, as made with {@code foreign_key_checks} off or not. */
    public DataChangeInfo withSkipsForeignKeys(boolean value) {
        return withFlag(SKIPS_FOREIGN_KEYS, value);
    }

    private DataChangeInfo withFlag(int flag, boolean value) {
        int newFlags = value ? flags | flag : flags & ~flag;
        return with(shard, position, changeTimeMicros, readTimeMillis, newFlags);
    }

    /** This change with everything that says where it came from, in one step. */
    @Internal
    public DataChangeInfo with(
            @Nullable TableId newShard,
            @Nullable Position newPosition,
            long newChangeTimeMicros,
            long newReadTimeMillis,
            int newFlags) {
        return new DataChangeInfo(
                operation,
                table,
                newShard,
                before,
                after,
                detail,
                newPosition,
                newChangeTimeMicros,
                newReadTimeMillis,
                newFlags);
    }

    /** How Flink serializes changes. Flink finds this by itself wherever it sees the class. */
    public static TypeInformation<DataChangeInfo> typeInfo() {
        return ModelTypes.of(DataChangeInfo.class);
    }

    /** What happened. */
    public Operation operation() {
        return operation;
    }

    /** The table. For a rename, its old name. */
    public TableId table() {
        return table;
    }

    /**
     * The source table, where a transform has merged several into {@link #table()}. A truncation or
     * a schema change then concerns the rows of this shard only.
     */
    public @Nullable TableId shard() {
        return shard;
    }

    /** The row before an update or a delete. */
    public @Nullable RowImage before() {
        return before;
    }

    /** The row after an insert or an update, or as the snapshot read it. */
    public @Nullable RowImage after() {
        return after;
    }

    /**
     * The before image of a delete, and the after image of any other row change.
     *
     * @throws IllegalStateException unless the operation {@link Operation#isRow() has a row}
     */
    public RowImage row() {
        RowImage row = after != null ? after : before;
        if (row == null) {
            throw new IllegalStateException(
                    "A "
                            + operation
                            + " on "
                            + table
                            + " has no row. Filter by operation().isRow() first.");
        }
        return row;
    }

    /** The key of {@link #row()}. A change with no row has a key of its table alone. */
    public RowKey key() {
        return operation.isRow() ? row().key() : RowKey.of(table);
    }

    /** Whether this is an update that moves its row to another primary key. */
    public boolean changesKey() {
        if (before == null || after == null) {
            return false;
        }
        if (before.definition() != after.definition()) {
            return !before.key().equals(after.key());
        }
        for (int index : after.definition().keyIndexes()) {
            if (!RowImage.same(before.get(index), after.get(index))) {
                return true;
            }
        }
        return false;
    }

    /** The columns whose values an update changed, in table order; empty for other operations. */
    public List<String> changedColumns() {
        if (before == null || after == null) {
            return List.of();
        }
        List<String> changed = new ArrayList<>();
        List<Column> columns = after.definition().columns();
        boolean sameShape = before.definition() == after.definition();
        for (int i = 0; i < columns.size(); i++) {
            int old = sameShape ? i : before.definition().indexOf(columns.get(i).name());
            if (old < 0 || !RowImage.same(before.get(old), after.get(i))) {
                changed.add(columns.get(i).name());
            }
        }
        return changed;
    }

    /**
     * A delete of the old key and an insert of the new one if this {@link #changesKey() changes the
     * key}, else this change alone. The two share one position.
     */
    public List<DataChangeInfo> splitKeyChange() {
        if (before == null || after == null || !changesKey()) {
            return List.of(this);
        }
        return List.of(
                delete(before).withOriginOf(this).withEndsTransaction(false),
                insert(after).withOriginOf(this));
    }

    /** What a {@code DDL} or {@code TRUNCATE} did. */
    public @Nullable SchemaChange schemaChange() {
        return detail instanceof SchemaChange change ? change : null;
    }

    /** What a {@code MARK} says. */
    public @Nullable Mark mark() {
        return detail instanceof Mark mark ? mark : null;
    }

    /** The place in the binlog; null for what was read from the tables instead. */
    public @Nullable Position position() {
        return position;
    }

    /** When MySQL made the change. Snapshot rows have no such time. */
    public Optional<Instant> changeTime() {
        return changeTimeMicros == NO_TIME
                ? Optional.empty()
                : Optional.of(Instant.EPOCH.plus(changeTimeMicros, ChronoUnit.MICROS));
    }

    /** The change time in epoch microseconds, or {@link #NO_TIME}. */
    @Internal
    public long changeTimeMicros() {
        return changeTimeMicros;
    }

    /** When the source read the change, in epoch milliseconds. */
    public long readTimeMillis() {
        return readTimeMillis;
    }

    /** Whether the source knows this to be the last captured change of its transaction. */
    public boolean endsTransaction() {
        return (flags & ENDS_TRANSACTION) != 0;
    }

    /** Whether the source knows that {@code foreign_key_checks} was off, so nothing cascaded. */
    public boolean skipsForeignKeys() {
        return (flags & SKIPS_FOREIGN_KEYS) != 0;
    }

    /** The two facts above as bits, which are also their stored form. */
    @Internal
    public int flags() {
        return flags;
    }

    /** 0 snapshot, 1 insert, 2 update, 3 delete, 4 truncate, 5 other. */
    public int getOperatorType() {
        return operation.operatorType();
    }

    /** The before image as a JSON object, or <code>{}</code> if there is none. */
    public String getBeforeData() {
        return before == null ? "{}" : JsonRowWriter.toJson(before);
    }

    /** The after image as a JSON object, or <code>{}</code> if there is none. */
    public String getAfterData() {
        return after == null ? "{}" : JsonRowWriter.toJson(after);
    }

    /** {@link #getBeforeData()} of a delete, and {@link #getAfterData()} of anything else. */
    public String getData() {
        return operation == Operation.DELETE ? getBeforeData() : getAfterData();
    }

    /** The binlog file, or an empty string with no position. */
    public String getFileName() {
        return position == null ? "" : position.file();
    }

    /** The offset in the binlog file, or 0 with no position. */
    public long getFilePos() {
        return position == null ? 0 : position.offset();
    }

    /** The table's database. */
    public String getDatabase() {
        return table.database();
    }

    /** The table's name within its database. */
    public String getTableName() {
        return table.table();
    }

    /** The change time, or the read time of a snapshot row, in epoch milliseconds. */
    public long getOperatorTime() {
        return changeTimeMicros == NO_TIME ? readTimeMillis : Math.floorDiv(changeTimeMicros, 1000);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataChangeInfo change
                && operation == change.operation
                && changeTimeMicros == change.changeTimeMicros
                && readTimeMillis == change.readTimeMillis
                && flags == change.flags
                && table.equals(change.table)
                && Objects.equals(shard, change.shard)
                && Objects.equals(position, change.position)
                && Objects.equals(before, change.before)
                && Objects.equals(after, change.after)
                && Objects.equals(detail, change.detail);
    }

    @Override
    public int hashCode() {
        return Objects.hash(operation.name(), table, position, before, after);
    }

    /** The operation, table and position. It has no row values, so it is safe to log. */
    @Override
    public String toString() {
        return operation + " " + table + (position == null ? "" : " at " + position);
    }
}
