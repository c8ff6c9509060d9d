package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.internal.MySqlServer;
import io.cdckit.internal.NearMatch;
import io.cdckit.time.internal.TimeValues;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a job with no state begins. A restored job goes on from its state instead. */
public sealed interface StartMode extends Serializable {

    /** The tables as they are, then the log. */
    record Initial() implements StartMode {}

    /** The tables as they are, and then the job ends. */
    record SnapshotOnly() implements StartMode {}

    /** The oldest log that the server keeps. */
    record Earliest() implements StartMode {}

    /** The end of the log. */
    record Latest() implements StartMode {}

    /** The transaction that starts at an offset of a binlog file. */
    record AtPosition(String file, long offset) implements StartMode {
        public AtPosition {
            checkArgument(offset >= 4, "A binlog offset is at least 4, where each file begins");
        }
    }

    /** Every transaction that is not in a GTID set. */
    record AfterGtids(String gtids) implements StartMode {
        private static final Pattern SET =
                Pattern.compile(
                        "(?:\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"
                                + "(?:(?::[a-z_]\\w*)?:\\d+(?:-\\d+)?)++,?)++");

        public AfterGtids {
            gtids = gtids.replaceAll("\\s|\\\\n", "").toLowerCase(Locale.ROOT);
            checkArgument(
                    SET.matcher(gtids).matches(),
                    "'%s' is not a GTID set. Copy one from SELECT @@gtid_executed.",
                    gtids);
        }
    }

    /** The first change made at or after a time. */
    record AtTime(Instant time) implements StartMode {}

    /** The tables as they are, then the log. This is the default. */
    static StartMode initial() {
        return new Initial();
    }

    /** The tables as they are, and then the job ends. */
    static StartMode snapshotOnly() {
        return new SnapshotOnly();
    }

    /** The oldest log that the server keeps. */
    static StartMode earliest() {
        return new Earliest();
    }

    /** The end of the log. */
    static StartMode latest() {
        return new Latest();
    }

    /** The transaction that starts at an offset of a binlog file. */
    static StartMode at(String file, long offset) {
        return new AtPosition(file, offset);
    }

    /** The first change made at or after a time. */
    static StartMode at(Instant time) {
        return new AtTime(time);
    }

    /** Every transaction that is not in a GTID set. */
    static StartMode afterGtids(String gtids) {
        return new AfterGtids(gtids);
    }

    /**
     * Reads {@code initial}, {@code snapshot}, {@code earliest}, {@code latest}, {@code
     * binlog.000042:157}, a GTID set, a date and time, or epoch seconds or milliseconds.
     *
     * @param server is asked for its zone, only if the text is a time without one
     */
    static StartMode parse(String text, Database server) {
        String value =
                text.strip()
                        .replaceFirst(
                                "(?i)^(timestamp|time|gtids?|gtid.set|position|specific.offset)"
                                        + "\\s*[:=]\\s*",
                                "");
        return switch (value.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]|offset$", "")) {
            case "initial" -> initial();
            case "snapshot", "snapshotonly", "initialonly" -> snapshotOnly();
            case "earliest" -> earliest();
            case "latest", "now" -> latest();
            default -> parsePlace(value, server);
        };
    }

    private static StartMode parsePlace(String text, Database server) {
        if (text.matches("(?s)\\p{XDigit}{8}-\\p{XDigit}{4}-.*")) {
            return afterGtids(text);
        }
        Matcher position =
                Pattern.compile(
                                "([^\\s:]*[^\\s:\\d][^\\s:]*\\.\\d{6,})(?:[\\s:/,@]+(\\d{1,18})(?:#\\d+)?)?")
                        .matcher(text);
        if (position.matches()) {
            String offset = position.group(2);
            return at(position.group(1), offset == null ? 4 : Long.parseLong(offset));
        }
        // A small number is more likely an offset without its file than a time in 1970.
        long millis = TimeValues.toMillis(text, () -> MySqlServer.zone(server));
        checkArgument(
                millis != TimeValues.NONE && !text.matches("\\d{1,7}"),
                "'%s' is not a start mode. %sWrite initial, snapshot, earliest, latest, a position"
                        + " (binlog.000042:157), a GTID set or a time (2025-06-14 08:50:00).",
                text,
                NearMatch.find(text, List.of("initial", "snapshot", "earliest", "latest"))
                        .map(near -> "Did you mean '" + near + "'? ")
                        .orElse(""));
        return at(Instant.ofEpochMilli(millis));
    }

    /** Whether the tables are read. */
    default boolean readsSnapshot() {
        return this instanceof Initial || this instanceof SnapshotOnly;
    }

    /** Whether the log is read. */
    default boolean readsLog() {
        return !(this instanceof SnapshotOnly);
    }
}
