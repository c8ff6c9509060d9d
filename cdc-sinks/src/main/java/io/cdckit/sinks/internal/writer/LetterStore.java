package io.cdckit.sinks.internal.writer;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Bytes;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.DeadLetters;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.jdbc.Sizes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code dead_letters} and {@code dead_letter_parts}. A record is cut into parts, so
 * that a row too large for one statement can still be kept whole.
 */
public final class LetterStore {
    private static final int PAGE = 200;
    private static final int ATTEMPTS = 10;
    private static final int LARGEST_PART = 256 << 10;
    private static final int LONGEST_TEXT = 2_000;
    private static final CharMatcher HEX = CharMatcher.anyOf("0123456789abcdef").precomputed();
    private static final String COLUMNS =
            "job, scope, row_key, format, kind, target, source_position, sql_state, error_code,"
                    + " error, failed_at, more_parts, record";

    /** A letter and its place in the table. */
    public record Stored(long id, String scope, DeadLetter letter) {}

    /** Takes a page of letters, and may use the session meanwhile. */
    @FunctionalInterface
    public interface Visitor {
        void visit(List<Stored> page) throws SQLException;
    }

    private final Session session;
    private final Isolation isolation;
    private final TableId lettersId;
    private final TableId partsId;
    private final String letters;
    private final String parts;
    private @Nullable Boolean exists;

    public LetterStore(Session session, String controlDatabase) {
        this.session = session;
        this.isolation = new Isolation(session);
        this.lettersId = new TableId(controlDatabase, "dead_letters");
        this.partsId = new TableId(controlDatabase, "dead_letter_parts");
        this.letters = session.dialect().quote(lettersId);
        this.parts = session.dialect().quote(partsId);
    }

    /** Whether the tables were there when first asked for. */
    public boolean exists() throws SQLException {
        if (exists == null) {
            exists = session.exists(lettersId);
        }
        return exists;
    }

    void create() throws SQLException {
        String key =
                "job VARCHAR(100) NOT NULL, scope VARCHAR(32) NOT NULL, row_key VARCHAR(32) NOT NULL, ";
        session.createOwn(
                partsId,
                key
                        + "part INT NOT NULL, record <bytes> NOT NULL, PRIMARY KEY (job, scope, row_key, part)");
        session.createOwn(
                lettersId,
                "id <id> PRIMARY KEY, "
                        + key
                        + """
                format INT NOT NULL, kind VARCHAR(16) NOT NULL, target <text> NOT NULL, source_position <text>,
                  sql_state VARCHAR(8) NOT NULL, error_code INT NOT NULL, error <text> NOT NULL,
                  failed_at <time> NOT NULL, more_parts INT NOT NULL, record <bytes> NOT NULL,
                  UNIQUE (job, scope, row_key)""");
        exists = true;
    }

    /** Up to so many of a job's open keys, by scope. */
    SetMultimap<String, String> keys(String job, int limit) throws SQLException {
        return keys("SELECT scope, row_key FROM " + letters + " WHERE job = ? LIMIT " + limit, job);
    }

    SetMultimap<String, String> oneKey(String job, String scope) throws SQLException {
        return keys(
                "SELECT scope, row_key FROM "
                        + letters
                        + " WHERE job = ? AND scope = ? ORDER BY row_key LIMIT 1",
                job,
                scope);
    }

    private SetMultimap<String, String> keys(String sql, Object... parameters) throws SQLException {
        SetMultimap<String, String> keys = LinkedHashMultimap.create();
        session.query(sql, row -> Map.entry(row.getString(1), row.getString(2)), parameters)
                .forEach(entry -> keys.put(entry.getKey(), entry.getValue()));
        return keys;
    }

    /** Stores letters of one job with distinct keys, in place of any that have those keys. */
    void put(String scope, List<DeadLetter> added) throws SQLException {
        if (added.isEmpty()) {
            return;
        }
        delete(added.get(0).job(), scope, added.stream().map(DeadLetter::key).toList());
        int size = Math.min(LARGEST_PART, session.packetLimit() / 4);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (DeadLetter letter : added) {
            byte[] record = LetterFormat.encode(letter.write());
            int more = (record.length - 1) / size;
            rows.add(
                    new @Nullable Object[] {
                        letter.job(),
                        scope,
                        letter.key(),
                        LetterFormat.VERSION,
                        LetterFormat.kind(letter.write()),
                        storable(LetterFormat.target(letter.write())),
                        letter.position(),
                        letter.sqlState(),
                        letter.errorCode(),
                        storable(letter.error()),
                        LocalDateTime.ofInstant(letter.failedAt(), ZoneOffset.UTC),
                        more,
                        part(record, 0, size)
                    });
            for (int i = 1; i <= more; i++) {
                session.update(
                        "INSERT INTO " + parts + " VALUES (?, ?, ?, ?, ?)",
                        letter.job(),
                        scope,
                        letter.key(),
                        i,
                        part(record, i, size));
            }
        }
        session.batch(
                "INSERT INTO %s (%s) VALUES (%s)"
                        .formatted(letters, COLUMNS, Session.markers(rows.get(0).length)),
                rows);
    }

    private static byte[] part(byte[] record, int index, int size) {
        return Arrays.copyOfRange(
                record, index * size, Math.min(record.length, (index + 1) * size));
    }

    private static String storable(String text) {
        return Ascii.truncate(text, LONGEST_TEXT, "...").replace("\0", "\\0");
    }

    /** Deletes the letters with these keys. */
    void delete(String job, String scope, List<String> keys) throws SQLException {
        for (List<String> some : Lists.partition(keys, 500)) {
            if (session.update("DELETE FROM " + letters + whereLetters(some), job, scope) > 0) {
                session.update("DELETE FROM " + parts + whereKeys(some), job, scope);
            }
        }
    }

    /** The keys are in the text, so that PostgreSQL keeps no plan from when the table was small. */
    private static String whereKeys(List<String> keys) {
        return " WHERE job = ? AND scope = ? AND row_key IN (" + literals(keys) + ")";
    }

    /**
     * Until it has statistics on new letters, PostgreSQL would read all of the scope's for a list
     * of keys. So each key is looked up by itself.
     */
    private String whereLetters(List<String> keys) {
        String each =
                " WHERE id = ANY (ARRAY(SELECT (SELECT id FROM %s WHERE job = ? AND scope = ? AND row_key = wanted) FROM unnest(ARRAY[%s]) wanted))";
        return session.isMySql() ? whereKeys(keys) : each.formatted(letters, literals(keys));
    }

    private static String literals(List<String> keys) {
        keys.forEach(key -> checkState(HEX.matchesAllOf(key), "A dead letter's key is damaged"));
        return "'" + String.join("','", keys) + "'";
    }

    private static List<String> keysOf(List<Stored> stored) {
        return Lists.transform(stored, one -> one.letter.key());
    }

    /** Deletes {@link #lock locked} letters. */
    void delete(List<Stored> stored) throws SQLException {
        if (!stored.isEmpty()) {
            delete(stored.get(0).letter.job(), stored.get(0).scope, keysOf(stored));
        }
    }

    /**
     * Locks letters of one scope until commit, and returns those not superseded since they were
     * read.
     */
    List<Stored> lock(List<Stored> stored) throws SQLException {
        if (stored.isEmpty()) {
            return stored;
        }
        // By key, so that locks are taken in the order in which a writer takes them.
        Set<Long> open =
                Set.copyOf(
                        session.query(
                                "SELECT id FROM "
                                        + letters
                                        + whereLetters(keysOf(stored))
                                        + " FOR UPDATE",
                                row -> row.getLong(1),
                                stored.get(0).letter.job(),
                                stored.get(0).scope));
        return stored.stream().filter(one -> open.contains(one.id)).toList();
    }

    void deleteAll(String job, String scope) throws SQLException {
        for (String table : List.of(letters, parts)) {
            session.update("DELETE FROM " + table + " WHERE job = ? AND scope = ?", job, scope);
        }
    }

    /**
     * Makes the writes of some letters of one scope and takes those letters out, in one
     * transaction. Those that are rejected stay, with their new error.
     */
    public DeadLetters.Replayed replay(List<Stored> stored, Batch.Sender<Stored> sender)
            throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                List<Stored> written = new ArrayList<>();
                List<@Nullable Object[]> errors = new ArrayList<>();
                session.dialect().checkConstraintsAtOnce(session);
                isolation.write(
                        lock(stored),
                        sender,
                        written::addAll,
                        (rejected, fault) ->
                                errors.add(
                                        new Object[] {
                                            fault.sqlState(),
                                            fault.code(),
                                            storable(fault.message()),
                                            LocalDateTime.now(ZoneOffset.UTC),
                                            rejected.id
                                        }));
                delete(written);
                session.batch(
                        "UPDATE "
                                + letters
                                + " SET sql_state = ?, error_code = ?, error = ?, failed_at = ? WHERE id = ?",
                        errors);
                session.commit();
                return new DeadLetters.Replayed(written.size(), errors.size(), 0);
            } catch (SQLException e) { // a deadlock with a running job is no failure
                if (attempt == ATTEMPTS || session.diagnose(e).kind() != Fault.Kind.PASSING) {
                    throw e;
                }
                session.disconnect();
            }
        }
    }

    /** Visits, of the rows that broke a unique or foreign key, those that have waited longest. */
    public void conflicts(String job, int limit, Visitor visitor) throws SQLException {
        String sql =
                "SELECT id FROM %s WHERE job = ? AND kind = 'row' AND (error_code IN (1062, 1451, 1452) OR sql_state IN ('23503', '23505')) ORDER BY failed_at LIMIT %s";
        for (List<Long> ids :
                Lists.partition(
                        session.query(sql.formatted(letters, limit), row -> row.getLong(1), job),
                        PAGE)) {
            visit(
                    session.query(
                            "SELECT id, %s FROM %s WHERE id IN (%s) ORDER BY id"
                                    .formatted(COLUMNS, letters, Session.markers(ids.size())),
                            Head::read,
                            ids.toArray()),
                    visitor);
        }
    }

    /** Visits the letters that are open now, oldest first; with a job or scope, only those. */
    public void scan(@Nullable String job, @Nullable String scope, Visitor visitor)
            throws SQLException {
        long last = session.number("SELECT MAX(id) FROM " + letters);
        // Filtered here, since a server that picks the other index sorts all letters for each page.
        String sql =
                "SELECT id, %s FROM %s WHERE id > ? AND id <= ? ORDER BY id LIMIT %s"
                        .formatted(COLUMNS, letters, PAGE);
        long after = 0;
        while (after < last) {
            List<Head> page = session.query(sql, Head::read, after, last);
            visit(
                    page.stream()
                            .filter(
                                    head ->
                                            (job == null || job.equals(head.job))
                                                    && (scope == null || scope.equals(head.scope)))
                            .toList(),
                    visitor);
            after = page.size() < PAGE ? last : page.get(PAGE - 1).id;
        }
    }

    /** Hands letters over, fewer at a time if they are large. */
    private void visit(List<Head> heads, Visitor visitor) throws SQLException {
        List<Stored> page = new ArrayList<>();
        long bytes = 0;
        for (Head head : heads) {
            complete(head, page);
            bytes += head.record.length * (1L + head.moreParts);
            if (bytes > Sizes.HELD) {
                visitor.visit(page);
                page = new ArrayList<>();
                bytes = 0;
            }
        }
        visitor.visit(page);
    }

    private void complete(Head head, List<Stored> page) throws SQLException {
        List<byte[]> pieces = new ArrayList<>(List.of(head.record));
        if (head.moreParts > 0) {
            pieces.addAll(
                    session.query(
                            "SELECT p.record FROM %s p JOIN %s l USING (job, scope, row_key) WHERE l.id = ? ORDER BY part"
                                    .formatted(parts, letters),
                            row -> row.getBytes(1),
                            head.id));
        }
        if (pieces.size() > head.moreParts) { // or else it was superseded meanwhile
            byte[] record = Bytes.concat(pieces.toArray(byte[][]::new));
            DeadLetter letter =
                    new DeadLetter(
                            head.job,
                            head.key,
                            LetterFormat.decode(head.format, head.kind, record),
                            head.position,
                            head.sqlState,
                            head.errorCode,
                            head.error,
                            head.failedAt.toInstant(ZoneOffset.UTC));
            page.add(new Stored(head.id, head.scope, letter));
        }
    }

    private record Head(
            long id,
            String job,
            String scope,
            String key,
            int format,
            String kind,
            @Nullable String position,
            String sqlState,
            int errorCode,
            String error,
            LocalDateTime failedAt,
            int moreParts,
            byte[] record) {

        static Head read(ResultSet row) throws SQLException {
            return new Head(
                    row.getLong("id"),
                    row.getString("job"),
                    row.getString("scope"),
                    row.getString("row_key"),
                    row.getInt("format"),
                    row.getString("kind"),
                    row.getString("source_position"),
                    row.getString("sql_state"),
                    row.getInt("error_code"),
                    row.getString("error"),
                    row.getObject("failed_at", LocalDateTime.class),
                    row.getInt("more_parts"),
                    row.getBytes("record"));
        }
    }
}
