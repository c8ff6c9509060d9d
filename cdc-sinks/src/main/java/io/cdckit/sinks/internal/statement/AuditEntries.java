package io.cdckit.sinks.internal.statement;

import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.cdckit.format.internal.JsonRowWriter;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.writer.Hashes;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns changes into rows of the history table. */
final class AuditEntries {
    static final List<String> COLUMNS =
            List.of(
                    "change_id",
                    "operation",
                    "source_database",
                    "source_table",
                    "row_key",
                    "before_row",
                    "after_row",
                    "changed_columns",
                    "statement",
                    "binlog_file",
                    "binlog_offset",
                    "ordinal",
                    "gtid",
                    "changed_at",
                    "read_at");

    private static final int MOST_COUNTED = 200_000;

    private final TextBuffer buffer = new TextBuffer(256);

    /** How often each row of the keyless table being read has come. */
    private final Multiset<String> copies = HashMultiset.create();

    private @Nullable TableId counted;
    private long uncounted;

    /** The values of {@link #COLUMNS}, or null for what is only a note from the source. */
    @Nullable Object @Nullable [] of(DataChangeInfo change) {
        TableId table = Objects.requireNonNullElse(change.shard(), change.table());
        Position position = change.position();
        boolean isRow = change.operation().isRow();
        if (!isRow && (position == null || change.operation() == Operation.MARK)) {
            counted = table.equals(counted) ? null : counted;
            return null;
        }
        SchemaChange ddl = change.schemaChange();
        String key = isRow ? key(change.row()) : null;
        String after = change.after() == null ? null : change.getAfterData();
        return new @Nullable Object[] {
            id(change, table, key, after),
            change.operation().name().toLowerCase(Locale.ROOT),
            table.database(),
            table.table(),
            key,
            change.before() == null ? null : change.getBeforeData(),
            after,
            change.operation() != Operation.UPDATE
                    ? null
                    : change.changedColumns().stream()
                            .map(TextBuffer::quote)
                            .collect(Collectors.joining(",", "[", "]")),
            ddl == null ? null : ddl.statement(),
            position == null ? null : position.file(),
            position == null ? null : position.offset(),
            position == null ? null : position.ordinal(),
            position == null ? null : position.gtid(),
            change.changeTime().map(AuditEntries::inUtc).orElse(null),
            inUtc(Instant.ofEpochMilli(change.readTimeMillis()))
        };
    }

    private static LocalDateTime inUtc(Instant time) {
        return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }

    private @Nullable String key(RowImage row) {
        if (row.definition().primaryKey().isEmpty()) {
            return null;
        }
        JsonRowWriter.standard(row.definition()).writeKey(buffer.clear(), row);
        return buffer.toString();
    }

    /** A hash, after a number that rises with the stream so that the index grows at its end. */
    private String id(
            DataChangeInfo change, TableId table, @Nullable String key, @Nullable String after) {
        Position position = change.position();
        long order = 0;
        Object origin;
        if (change.operation() == Operation.SNAPSHOT) {
            origin = key == null ? occurrence(table, Objects.requireNonNull(after)) : "";
            order = key != null && change.key().values().get(0) instanceof Long number ? number : 0;
        } else if (position == null) {
            origin = UUID.randomUUID();
        } else {
            String gtid = position.gtid();
            origin =
                    (gtid != null
                                    ? gtid
                                    : position.serverId()
                                            + ":"
                                            + position.file()
                                            + ":"
                                            + position.offset())
                            + "#"
                            + position.ordinal();
            order =
                    gtid != null
                            ? Long.parseLong(gtid.substring(gtid.lastIndexOf(':') + 1))
                            : (long) position.file().hashCode() << Integer.SIZE | position.offset();
        }
        String content = change.operation() == Operation.SNAPSHOT ? after : key;
        return Strings.padStart(Long.toHexString(order), 16, '0')
                + Hashes.of(
                        Arrays.asList(
                                origin,
                                table.database(),
                                table.table(),
                                change.operation().name(),
                                content));
    }

    /** Tells equal rows apart. Past a limit, a row's place in the table does. */
    private long occurrence(TableId table, String row) {
        if (!table.equals(counted)) {
            counted = table;
            copies.clear();
            uncounted = 0;
        }
        String hash = Hashes.of(List.of(row));
        return copies.elementSet().size() < MOST_COUNTED || copies.contains(hash)
                ? copies.add(hash, 1)
                : --uncounted;
    }
}
