package io.cdckit.source.internal.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/**
 * A statement that was logged as text, with the settings of the connection that ran it.
 *
 * @param sql the text, in the character set of {@code clientCollation}
 * @param inTransaction whether more of its transaction follows it
 * @param changesRows whether it stands for row changes, as under {@code binlog_format=STATEMENT}
 * @param atomic whether it committed a change to the data dictionary along with the log entry
 * @param schemaCollation the id of the collation that a new database gets
 * @param utf8mb4Collation the id of the collation that {@code utf8mb4} implies, or 0
 */
public record LoggedStatement(
        byte[] sql,
        String database,
        boolean inTransaction,
        boolean changesRows,
        boolean atomic,
        long startMicros,
        long sqlMode,
        int clientCollation,
        int schemaCollation,
        int utf8mb4Collation,
        boolean explicitTimestampDefaults,
        @Nullable String timeZone)
        implements Step {

    /** Reads a query event's settings, which come in an order that puts all we need first. */
    static LoggedStatement of(
            ByteReader settings, String database, byte[] sql, long seconds, boolean inTransaction) {
        long sqlMode = 0;
        long micros = 0;
        int client = 0;
        int server = 0;
        int utf8mb4 = 0;
        boolean explicit = true;
        boolean atomic = false;
        String zone = null;
        while (settings.remaining() > 0) {
            switch (settings.u8()) {
                case 0, 3, 10 -> settings.take(4);
                case 1 -> sqlMode = settings.littleEndian(8);
                case 4 -> {
                    client = settings.u16();
                    settings.take(2);
                    server = settings.u16();
                }
                case 5 -> zone = settings.text(settings.u8());
                case 6 -> settings.take(settings.u8());
                case 7, 8 -> settings.take(2);
                case 9 -> settings.take(8);
                case 17 -> atomic = settings.littleEndian(8) != 0;
                case 11 -> {
                    settings.take(settings.u8());
                    settings.take(settings.u8());
                }
                case 12 -> skipDatabaseNames(settings);
                case 13 -> micros = settings.littleEndian(3);
                case 16 -> explicit = settings.u8() != 0;
                case 18 -> utf8mb4 = settings.u16();
                default -> settings.take(settings.remaining());
            }
        }
        // The only definitions inside a transaction are ones that the server itself writes.
        String start = new String(sql, 0, Math.min(sql.length, 7), ISO_8859_1);
        boolean changesRows =
                inTransaction && !start.equals("CREATE ") && !start.startsWith("DROP ");
        return new LoggedStatement(
                sql,
                database,
                inTransaction,
                changesRows,
                atomic,
                seconds * 1_000_000 + micros,
                sqlMode,
                client,
                server,
                utf8mb4,
                explicit,
                zone);
    }

    private static void skipDatabaseNames(ByteReader settings) {
        int count = settings.u8();
        int left = count == 254 ? 0 : count; // 254 stands for too many to list
        while (left > 0) {
            left -= settings.u8() == 0 ? 1 : 0;
        }
    }
}
