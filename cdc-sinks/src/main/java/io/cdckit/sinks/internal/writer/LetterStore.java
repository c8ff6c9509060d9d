package io.cdckit.sinks.internal.writer;

import com.google.common.base.Ascii;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Bytes;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.internal.jdbc.Dialect;
import io.cdckit.sinks.internal.jdbc.Fault;
import io.cdckit.sinks.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables {@code dead_letters} and {@code dead_letter_parts}. A record is cut into parts, so
 * that a row too large for one statement can still be kept whole.
 */
public final class LetterStore {
    private static final int PAGE = 100;
    private static final int LARGEST_PART = 256 << 10;
    private static final int LONGEST_TEXT = 2_000;
    private static final String COLUMNS =
            "job, scope, row_key, format, kind, target, source_position, sql_state, error_code,"
                    + " error, failed_at, more_parts, record";

    /** A letter and its place in the table. */
    public record Stored(long id, String scope, DeadLetter letter) {}

    /** Takes letters, and may use the session meanwhile. */
    @FunctionalInterface
    public interface Visitor {
        void visit(Stored stored) throws SQLException;
    }

    private final Session session;
    private final TableId lettersId;
    private final TableId partsId;
    private final String letters;
    private final String parts;
    private @Nullable Boolean exists;

    public LetterStore(Session session, String controlDatabase) {
        this.session = session;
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
        Dialect dialect = session.dialect();
        String key =
                "job VARCHAR(100) NOT NULL, scope VARCHAR(32) NOT NULL, row_key VARCHAR(32) NOT NULL";
        String partColumns =
                " (%s, part INT NOT NULL, record <bytes> NOT NULL,"
                        + " PRIMARY KEY (job, scope, row_key, part)) <options>";
        String letterColumns =
                """
                 (id <id> PRIMARY KEY, %s, format INT NOT NULL, kind VARCHAR(16) NOT NULL,
                  target <text> NOT NULL, source_position <text>, sql_state VARCHAR(8) NOT NULL,
                  error_code INT NOT NULL, error <text> NOT NULL, failed_at <time> NOT NULL,
                  more_parts INT NOT NULL, record <bytes> NOT NULL,
                  UNIQUE (job, scope, row_key)) <options>""";
        session.create(
                partsId,
                List.of("CREATE TABLE " + parts + dialect.ownTable(partColumns.formatted(key))));
        session.create(
                lettersId,
                List.of(
                        "CREATE TABLE "
                                + letters
                                + dialect.ownTable(letterColumns.formatted(key))));
        exists = true;
    }

    /** Up to so many of a job's open keys, by scope. */
    SetMultimap<String, String> keys(String job, int limit) throws SQLException {
        return keys("SELECT scope, row_key FROM " + letters + " WHERE job = ? LIMIT " + limit, job);
    }

    SetMultimap<String, String> oneKeyOfEachScope(String job) throws SQLException {
        return keys(
                "SELECT scope, MIN(row_key) FROM " + letters + " WHERE job = ? GROUP BY job, scope",
                job);
    }

    private SetMultimap<String, String> keys(String sql, String job) throws SQLException {
        SetMultimap<String, String> keys = LinkedHashMultimap.create();
        session.query(sql, row -> Map.entry(row.getString(1), row.getString(2)), job)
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

    /** Deletes the letters with these keys, and returns how many there were. */
    int delete(String job, String scope, List<String> keys) throws SQLException {
        int deleted = 0;
        for (List<String> some : Lists.partition(keys, 500)) {
            String where =
                    " WHERE job = ? AND scope = ? AND row_key IN ("
                            + Session.markers(some.size())
                            + ")";
            Object[] parameters = Stream.concat(Stream.of(job, scope), some.stream()).toArray();
            int count = session.update("DELETE FROM " + letters + where, parameters);
            if (count > 0) {
                session.update("DELETE FROM " + parts + where, parameters);
            }
            deleted += count;
        }
        return deleted;
    }

    /**
     * Deletes a letter, unless it was superseded since it was read. The lock lasts until commit.
     */
    boolean delete(Stored stored) throws SQLException {
        DeadLetter letter = stored.letter;
        // By key first, so that locks are taken in the order in which a writer takes them.
        long id =
                session.number(
                        "SELECT id FROM "
                                + letters
                                + " WHERE job = ? AND scope = ? AND row_key = ? FOR UPDATE",
                        letter.job(),
                        stored.scope,
                        letter.key());
        return id == stored.id && delete(letter.job(), stored.scope, List.of(letter.key())) > 0;
    }

    void deleteAll(String job, String scope) throws SQLException {
        for (String table : List.of(letters, parts)) {
            session.update("DELETE FROM " + table + " WHERE job = ? AND scope = ?", job, scope);
        }
    }

    /** What became of a letter that was tried again. */
    public enum Outcome {
        WRITTEN,
        REJECTED,
        SUPERSEDED
    }

    /**
     * Takes a letter out and makes its write, in one transaction. If that is rejected, it stays.
     */
    public Outcome replay(Stored stored, Session.Action write) throws SQLException {
        try {
            boolean open = delete(stored);
            if (open) {
                write.run();
            }
            session.commit();
            return open ? Outcome.WRITTEN : Outcome.SUPERSEDED;
        } catch (SQLException e) {
            Fault fault = session.diagnose(e);
            if (fault.kind() != Fault.Kind.ROW) {
                throw e;
            }
            session.reset();
            failedAgain(stored, fault);
            session.commit();
            return Outcome.REJECTED;
        }
    }

    /**
     * Of the rows that broke a unique or foreign key, those that have waited longest for a retry.
     */
    public List<Stored> conflicts(String job, int limit) throws SQLException {
        List<Stored> found = new ArrayList<>();
        String sql =
                "SELECT id, %s FROM %s WHERE job = ? AND kind = 'row' AND (error_code IN (1062, 1451, 1452) OR sql_state IN ('23503', '23505')) ORDER BY failed_at LIMIT %s";
        for (Head head : session.query(sql.formatted(COLUMNS, letters, limit), Head::read, job)) {
            complete(head, found::add);
        }
        return found;
    }

    private void failedAgain(Stored stored, Fault fault) throws SQLException {
        session.update(
                "UPDATE "
                        + letters
                        + " SET sql_state = ?, error_code = ?, error = ?, failed_at = ? WHERE id = ?",
                fault.sqlState(),
                fault.code(),
                storable(fault.message()),
                LocalDateTime.now(ZoneOffset.UTC),
                stored.id);
    }

    /** Visits the letters that are open now, oldest first; with a job or scope, only those. */
    public void scan(@Nullable String job, @Nullable String scope, Visitor visitor)
            throws SQLException {
        long last = session.number("SELECT MAX(id) FROM " + letters);
        String sql =
                "SELECT id, %s FROM %s WHERE id > ? AND id <= ?%s%s ORDER BY id LIMIT %s"
                        .formatted(
                                COLUMNS,
                                letters,
                                job == null ? "" : " AND job = ?",
                                scope == null ? "" : " AND scope = ?",
                                PAGE);
        long after = 0;
        while (after < last) {
            Object[] parameters =
                    Stream.of(after, last, job, scope).filter(value -> value != null).toArray();
            List<Head> page = session.query(sql, Head::read, parameters);
            for (Head head : page) {
                complete(head, visitor);
            }
            after = page.size() < PAGE ? last : page.get(PAGE - 1).id;
        }
    }

    private void complete(Head head, Visitor visitor) throws SQLException {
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
            visitor.visit(new Stored(head.id, head.scope, letter));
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
