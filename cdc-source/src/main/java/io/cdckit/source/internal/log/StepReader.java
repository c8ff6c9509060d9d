package io.cdckit.source.internal.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.cdckit.model.Operation;
import io.cdckit.source.internal.log.EventReader.Event;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns events into steps, and knows where the last whole transaction ended. */
final class StepReader implements Closeable {
    private static final int QUERY = 2;
    private static final int ROTATE = 4;
    private static final int XID = 16;
    private static final int EXECUTE_LOAD = 18;
    private static final int TABLE_MAP = 19;
    private static final int WRITE_ROWS_V1 = 23;
    private static final int UPDATE_ROWS_V1 = 24;
    private static final int DELETE_ROWS_V1 = 25;
    private static final int INCIDENT = 26;
    private static final int HEARTBEAT = 27;
    private static final int WRITE_ROWS = 30;
    private static final int UPDATE_ROWS = 31;
    private static final int DELETE_ROWS = 32;
    private static final int GTID = 33;
    private static final int ANONYMOUS_GTID = 34;
    private static final int PREVIOUS_GTIDS = 35;
    private static final int XA_PREPARE = 38;
    private static final int PARTIAL_UPDATE_ROWS = 39;
    private static final int TAGGED_GTID = 42;

    /**
     * Events that change nothing by themselves: stop, the context and file blocks of a statement,
     * comments, and Group Replication's notes.
     */
    private static final int[] WITHOUT_EFFECT = {3, 5, 9, 11, 13, 14, 17, 28, 29, 36, 37};

    private static final int IGNORABLE_FLAG = 0x80;
    private static final int MAPS_KEPT = 4096;
    private static final long LOW_BITS = 0xFFFFFFFFL;
    private static final byte[] BEGIN = "BEGIN".getBytes(US_ASCII);

    private final InputStream in;
    private final EventReader events;
    private final GtidSet gtids;
    private final Map<Long, TableMap> tables = new HashMap<>();
    private String file;
    private long offset;
    private long boundary;

    /** A start that no request can name, so that the dump begins with its file instead. */
    private long farStart;

    private long fileCreatedSeconds;
    private Step.@Nullable Begin transaction;
    private boolean begun;
    private boolean endsNext;
    private UUID lastUuid = new UUID(0, 0);
    private String lastUuidText = lastUuid.toString();

    StepReader(InputStream in, LogPoint from) {
        this.in = in;
        this.events = new EventReader(in);
        this.gtids = GtidSet.parse(from.gtids());
        this.file = from.offset().file();
        this.offset = from.offset().offset();
        this.boundary = offset;
        this.farStart = offset > Dump.LARGEST_OFFSET ? offset : 0;
    }

    /** Where the last whole transaction ended. */
    LogOffset boundary() {
        return new LogOffset(file, boundary);
    }

    /** The GTIDs up to there. */
    String gtids() {
        return gtids.toString();
    }

    long fileCreatedSeconds() {
        return fileCreatedSeconds;
    }

    boolean ready() throws IOException {
        return endsNext || events.ready();
    }

    Step next() throws IOException {
        try {
            if (farStart > 0) {
                for (nextOfAny(); boundary < farStart; ) {
                    nextOfAny();
                }
                farStart = 0;
                return Step.Idle.MOVED;
            }
            Step step = nextOfAny();
            if (step instanceof Step.Begin begin && isKnown(begin)) {
                while (transaction != null) {
                    nextOfAny();
                }
                return Step.Idle.MOVED;
            }
            return step;
        } catch (LogFault fault) {
            throw fault.at(file, offset);
        }
    }

    /** After a failover, transactions that were read before can lie anywhere in the new log. */
    private boolean isKnown(Step.Begin begin) {
        String origin = begin.origin();
        return origin != null && gtids.contains(origin, begin.number());
    }

    private Step nextOfAny() throws IOException {
        Step step = endsNext ? end(Step.End.COMMIT) : null;
        while (step == null) {
            step = read(events.next());
        }
        return step;
    }

    private @Nullable Step read(Event event) {
        ByteReader body = event.body();
        if (event.endOffset() != 0) {
            // Events give 32 bits of their offset, and one transaction can take a file past that.
            boolean wrapped = (offset & LOW_BITS) - event.endOffset() > Integer.MAX_VALUE;
            offset = (offset & ~LOW_BITS) + event.endOffset() + (wrapped ? LOW_BITS + 1 : 0);
        }
        return switch (event.type()) {
            case GTID, ANONYMOUS_GTID -> begin(event);
            case TAGGED_GTID -> beginTagged(event);
            case QUERY, EXECUTE_LOAD -> query(event);
            case TABLE_MAP -> map(body);
            case WRITE_ROWS, WRITE_ROWS_V1 -> rows(event, Operation.INSERT);
            case UPDATE_ROWS, UPDATE_ROWS_V1, PARTIAL_UPDATE_ROWS -> rows(event, Operation.UPDATE);
            case DELETE_ROWS, DELETE_ROWS_V1 -> rows(event, Operation.DELETE);
            case XID -> end(Step.End.COMMIT);
            case XA_PREPARE ->
                    body.u8() == 0
                            ? end(Step.End.COMMIT)
                            : last(new Step.Xa(Step.Xa.Verb.ONE_PHASE, ""));
            case HEARTBEAT -> idle(Step.Idle.HEARTBEAT);
            case ROTATE -> {
                offset = body.littleEndian(8);
                file = body.text(body.remaining());
                // A file ends inside a transaction only if the server crashed, and so undid it.
                yield transaction == null ? idle(Step.Idle.MOVED) : abandon();
            }
            case PREVIOUS_GTIDS -> {
                gtids.addEncoded(body);
                yield idle(Step.Idle.MOVED);
            }
            case EventReader.FORMAT_DESCRIPTION -> {
                if (transaction != null || body.u16() != 4) {
                    throw LogFault.damaged("a file's format is not described as it should be");
                }
                fileCreatedSeconds = event.seconds();
                yield null;
            }
            case INCIDENT ->
                    throw new LogFault(
                            "MySQL logged an incident: it made changes that it could not write to"
                                    + " the binlog. Start the job without its state, so that the"
                                    + " tables are copied again.");
            default -> skip(event);
        };
    }

    private static @Nullable Step skip(Event event) {
        if ((event.flags() & IGNORABLE_FLAG) == 0
                && Arrays.binarySearch(WITHOUT_EFFECT, event.type()) < 0) {
            throw new LogFault(
                    "The binlog has an event of the unknown type "
                            + event.type()
                            + ". This source reads the logs of MySQL 8.0 to 9.");
        }
        return null;
    }

    private @Nullable Step idle(Step.Idle step) {
        if (transaction != null) {
            return null;
        }
        boundary = offset;
        return step;
    }

    private Step begin(Event event) {
        ByteReader body = event.body();
        body.take(1);
        String uuid = uuid(body.bigEndian(8), body.bigEndian(8));
        long number = body.littleEndian(8);
        long micros = event.seconds() * 1_000_000;
        if (body.remaining() >= 17 + 7) {
            body.take(17);
            long here = body.littleEndian(7);
            long original = here >>> 55 == 0 ? here : body.littleEndian(7);
            micros = original != 0 ? original : here & ~(1L << 55);
        }
        return begin(event, event.type() == GTID ? uuid : null, number, micros);
    }

    /** Its fields are numbered, in order, and each may be left out. */
    private Step beginTagged(Event event) {
        ByteReader body = event.body();
        for (int i = 0; i < 3; i++) {
            body.varying(); // the format's version, its size, and its last required field
        }
        long[] uuid = new long[2];
        long[] numbers = new long[8];
        String tag = "";
        for (long field; body.remaining() > 0 && (field = body.varying()) >>> 3 == 0; ) {
            if (field == 1) {
                for (int i = 0; i < 16; i++) {
                    uuid[i / 8] = uuid[i / 8] << 8 | body.varying();
                }
            } else if (field == 3) {
                tag = body.text(body.varying());
            } else {
                numbers[(int) field] = body.varying();
            }
        }
        String origin = GtidSet.origin(uuid(uuid[0], uuid[1]), tag);
        return begin(event, origin, numbers[2] >>> 1, numbers[7] != 0 ? numbers[7] : numbers[6]);
    }

    private String uuid(long high, long low) {
        if (high != lastUuid.getMostSignificantBits()
                || low != lastUuid.getLeastSignificantBits()) {
            lastUuid = new UUID(high, low);
            lastUuidText = lastUuid.toString();
        }
        return lastUuidText;
    }

    private Step begin(Event event, @Nullable String origin, long number, long micros) {
        if (transaction != null) {
            throw LogFault.damaged("a transaction starts inside another");
        }
        if (tables.size() > MAPS_KEPT) {
            tables.clear();
        }
        boundary = offset - event.size();
        begun = false;
        transaction = new Step.Begin(boundary(), event.serverId(), origin, number, micros);
        return transaction;
    }

    private Step.Begin requireTransaction() {
        if (transaction == null) {
            throw LogFault.damaged("a change lies outside any transaction");
        }
        return transaction;
    }

    private Step end(Step.End how) {
        Step.Begin ended = requireTransaction();
        String origin = ended.origin();
        if (origin != null) {
            gtids.add(origin, ended.number(), ended.number());
        }
        abandon();
        return how;
    }

    private Step abandon() {
        transaction = null;
        endsNext = false;
        boundary = offset;
        return Step.End.ROLLBACK;
    }

    private Step last(Step step) {
        endsNext = true;
        return step;
    }

    private @Nullable Step query(Event event) {
        requireTransaction();
        if (event.cut() > 0) {
            throw new LogFault(
                    "A statement of "
                            + (event.size() >> 20)
                            + " MB is too large for this JVM. Raise its heap.");
        }
        ByteReader body = event.body();
        body.take(8);
        int databaseLength = body.u8();
        body.take(2);
        int settingsLength = body.u16();
        body.take(event.type() == EXECUTE_LOAD ? 13 : 0);
        ByteReader settings = body.slice(settingsLength);
        ByteReader database = body.slice(databaseLength);
        body.take(1);
        if (body.remainingEquals(BEGIN)) {
            begun = true;
            return null;
        }
        // The server writes these statements itself, always in this form.
        String sql = body.view().text(Math.min(body.remaining(), 1024));
        if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            return end(Step.End.valueOf(sql));
        } else if (sql.startsWith("SAVEPOINT ")) {
            return new Step.Savepoint(savepointName(sql.substring(10)), false);
        } else if (sql.startsWith("ROLLBACK TO ")) {
            return new Step.Savepoint(savepointName(sql.substring(12)), true);
        } else if (sql.startsWith("XA START ")) {
            begun = true;
            return new Step.Xa(Step.Xa.Verb.START, sql.substring(9));
        } else if (sql.startsWith("XA END ")) {
            return null;
        } else if (sql.startsWith("XA COMMIT ")) {
            return last(new Step.Xa(Step.Xa.Verb.COMMIT, sql.substring(10)));
        } else if (sql.startsWith("XA ROLLBACK ")) {
            return last(new Step.Xa(Step.Xa.Verb.ROLLBACK, sql.substring(12)));
        }
        endsNext = !begun;
        return LoggedStatement.of(
                settings,
                database.text(databaseLength),
                body.copyOfRemaining(),
                event.seconds(),
                begun);
    }

    private static String savepointName(String quoted) {
        return quoted.replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
    }

    private @Nullable Step map(ByteReader body) {
        Long id = body.littleEndian(6);
        body.take(2);
        TableMap known = tables.get(id);
        if (known == null || !known.isParsedFrom(body)) {
            tables.put(id, new TableMap(body.copyOfRemaining()));
        }
        return null;
    }

    private @Nullable Step rows(Event event, Operation operation) {
        requireTransaction();
        ByteReader body = event.body();
        long id = body.littleEndian(6);
        int flags = body.u16();
        if (event.type() >= WRITE_ROWS) {
            body.take(body.u16() - 2);
        }
        TableMap table = tables.get(id);
        if (table == null) {
            throw LogFault.damaged("rows come with no table map");
        }
        return new RowsEvent(
                table, operation, flags, event.type() == PARTIAL_UPDATE_ROWS, body, event.cut());
    }

    @Override
    public void close() throws IOException {
        try (in) {
            events.close();
        }
    }
}
