package io.cdckit.format;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.ValueKind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One of the JSON formats of {@link Formats}, giving a {@code String} for each change. Each option
 * returns a new format. An instance belongs to one thread.
 */
public final class JsonFormat implements ChangeFormat<String> {
    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(JsonFormat.class);

    private final JsonDialect dialect;
    private final JsonOptions options;
    private transient @Nullable Envelope envelope;

    JsonFormat(JsonDialect dialect) {
        this(dialect, new JsonOptions());
        options.schemaChanges = dialect == JsonDialect.JSON;
    }

    private JsonFormat(JsonDialect dialect, JsonOptions options) {
        this.dialect = dialect;
        this.options = options;
    }

    private JsonFormat with(Consumer<JsonOptions> change) {
        JsonOptions copy = options.copy();
        change.accept(copy);
        return new JsonFormat(dialect, copy);
    }

    /** Shows {@code TIMESTAMP} values in this zone instead of UTC. No other type has a zone. */
    public JsonFormat zone(ZoneId zone) {
        return with(o -> o.zone = requireNonNull(zone, "zone").normalized());
    }

    /** Prints {@code DATE} values with a {@link DateTimeFormatter} pattern. */
    public JsonFormat datePattern(String pattern) {
        return pattern(ValueKind.DATE, pattern, LocalDate.EPOCH);
    }

    /** Prints {@code DATETIME} values with a {@link DateTimeFormatter} pattern. */
    public JsonFormat dateTimePattern(String pattern) {
        return pattern(ValueKind.DATETIME, pattern, LocalDateTime.MIN.withYear(2000));
    }

    /** Prints {@code TIMESTAMP} values with a {@link DateTimeFormatter} pattern, in the zone. */
    public JsonFormat timestampPattern(String pattern) {
        return pattern(ValueKind.TIMESTAMP, pattern, LocalDate.EPOCH.atStartOfDay(ZoneOffset.UTC));
    }

    private JsonFormat pattern(ValueKind kind, String pattern, TemporalAccessor sample) {
        String letters = pattern.replaceAll("'[^']*'", "");
        try {
            if (letters.contains("Y") && !letters.contains("w")) {
                throw new DateTimeException("Y is the week-based year; write yyyy");
            } else if (letters.contains("D") && letters.contains("M")) {
                throw new DateTimeException("D is the day of the year; write dd");
            } else if (letters.contains("h") && !letters.contains("a")) {
                throw new DateTimeException("h is the hour from 1 to 12; write HH, or add a");
            } else if (letters.contains("%")) {
                throw new DateTimeException("write it as Java does, such as yyyy-MM-dd");
            }
            DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                    .formatTo(sample, new StringBuilder());
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'%s' is no pattern for a %s: %s".formatted(pattern, kind, e.getMessage()), e);
        }
        return with(o -> o.patterns.put(kind, pattern));
    }

    /** Writes {@code DECIMAL} values as numbers, which some readers round, instead of strings. */
    public JsonFormat decimalsAsNumbers() {
        return with(o -> o.decimalsAsNumbers = true);
    }

    /** Writes null for dates such as {@code 0000-00-00}, for readers that refuse them. */
    public JsonFormat invalidDatesAsNull() {
        return with(o -> o.invalidDatesAsNull = true);
    }

    /**
     * Encodes values as Debezium, Canal or Maxwell itself does, for existing consumers: Debezium's
     * {@code DATETIME} becomes epoch milliseconds and its {@code DECIMAL} base64.
     */
    public JsonFormat stockEncodings() {
        checkState(
                dialect.hasStockEncodings(),
                "Format %s has no stock encodings: debezium, canal and maxwell do",
                dialect);
        return with(o -> o.stockEncodings = true);
    }

    /**
     * Whether truncations and other schema changes give messages. Only {@code json} sends them by
     * default, because Flink's readers of the other formats fail on them.
     */
    public JsonFormat schemaChanges(boolean include) {
        return with(o -> o.schemaChanges = include);
    }

    /** The same messages in UTF-8. */
    public ChangeFormat<byte[]> bytes() {
        return new Bytes(new JsonFormat(dialect, options));
    }

    /**
     * The same messages, each with its table and primary key. A key change gives a delete under the
     * old key and an insert under the new.
     */
    public ChangeFormat<KeyedMessage> keyed() {
        return new Keyed(new JsonFormat(dialect, options), false);
    }

    /** Like {@link #keyed()}, with a message that has no value after each delete. */
    public ChangeFormat<KeyedMessage> keyedWithTombstones() {
        return new Keyed(new JsonFormat(dialect, options), true);
    }

    @Override
    public void format(DataChangeInfo change, Collector<String> out) {
        if (dialect.splitsKeyChanges() && change.changesKey()) {
            change.splitKeyChange().forEach(part -> format(part, out));
        } else if (sends(change)) {
            out.collect(envelope().message(change, TextBuffer::toString));
        }
    }

    @Override
    public TypeInformation<String> producedType() {
        return Types.STRING;
    }

    private boolean sends(DataChangeInfo change) {
        if (change.operation().isRow()) {
            return true;
        }
        SchemaChange ddl = change.schemaChange();
        if (ddl == null || isAnnouncement(change, ddl)) {
            return false;
        }
        if (!options.schemaChanges && change.operation() == Operation.TRUNCATE) {
            LOG.warn(
                    "Format {} has no message for {}, so consumers keep the table's rows. To send"
                            + " one, set schemaChanges(true).",
                    dialect,
                    change);
        }
        return options.schemaChanges;
    }

    private static boolean isAnnouncement(DataChangeInfo change, SchemaChange ddl) {
        return change.position() == null
                && ddl.actions().stream().anyMatch(SchemaAction.CreateTable.class::isInstance);
    }

    private Envelope envelope() {
        if (envelope == null) {
            envelope = dialect.envelope(options);
        }
        return envelope;
    }

    private byte[] bytesOf(DataChangeInfo change) {
        return envelope().message(change, TextBuffer::toBytes);
    }

    private record Bytes(JsonFormat json) implements ChangeFormat<byte[]> {
        @Override
        public void format(DataChangeInfo change, Collector<byte[]> out) {
            if (json.dialect.splitsKeyChanges() && change.changesKey()) {
                change.splitKeyChange().forEach(part -> format(part, out));
            } else if (json.sends(change)) {
                out.collect(json.bytesOf(change));
            }
        }

        @Override
        public TypeInformation<byte[]> producedType() {
            return PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
        }
    }

    private record Keyed(JsonFormat json, boolean tombstones)
            implements ChangeFormat<KeyedMessage> {
        @Override
        public void format(DataChangeInfo change, Collector<KeyedMessage> out) {
            if (change.changesKey()) {
                change.splitKeyChange().forEach(part -> format(part, out));
            } else if (json.sends(change)) {
                byte[] key = json.envelope().key(change);
                out.collect(new KeyedMessage(change.table(), key, json.bytesOf(change)));
                if (tombstones && key != null && change.operation() == Operation.DELETE) {
                    out.collect(new KeyedMessage(change.table(), key, null));
                }
            }
        }

        @Override
        public TypeInformation<KeyedMessage> producedType() {
            return TypeInformation.of(KeyedMessage.class);
        }
    }
}
