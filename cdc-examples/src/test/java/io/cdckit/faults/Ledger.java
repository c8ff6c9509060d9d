package io.cdckit.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.cdckit.testkit.SqlClient;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** MySQL's own record of each row change, kept by triggers outside the captured database. */
final class Ledger {
    private static final long MOST_TABLES = 1_000_000;

    private final SqlClient source;
    private final Set<Long> copiedAgain = ConcurrentHashMap.newKeySet();
    private long snapshotEnd = Long.MAX_VALUE;

    Ledger(SqlClient source) {
        this.source = source;
        source.execute(
                "CREATE DATABASE ledger",
                "CREATE TABLE ledger.changes (id SERIAL, op CHAR(6), old BIGINT, new BIGINT)");
    }

    static long rev(long write, int table) {
        return write * MOST_TABLES + table;
    }

    void watch(Statement sql, Table table) throws SQLException {
        for (String entry :
                List.of(
                        "insert', 0, NEW.rev",
                        "update', OLD.rev, NEW.rev",
                        "delete', OLD.rev, 0")) {
            sql.execute(
                    ("CREATE TRIGGER %1$s_%2$s AFTER %1$s ON %2$s FOR EACH ROW"
                                    + " INSERT INTO ledger.changes (op, old, new) VALUES ('%3$s)")
                            .formatted(entry.substring(0, "insert".length()), table.name, entry));
        }
    }

    /** Until now changes may have gone into snapshot rows. From now on each has to be audited. */
    void snapshotEnded() {
        snapshotEnd = source.number("SELECT MAX(id) FROM ledger.changes");
    }

    /** A table that is copied again has some of its later changes in the new snapshot rows. */
    void copiedAgain(Table table) {
        copiedAgain.add((long) table.number);
    }

    /** Returns how many changes the audit table has. */
    int assertEachChangeOnceIn(SqlClient target) {
        Multiset<List<String>> audited =
                HashMultiset.create(
                        target.query(
                                """
                                SELECT operation, COALESCE(before_row ->> '$.rev', '0'), COALESCE(after_row ->> '$.rev', '0')
                                FROM audit.history WHERE operation IN ('insert', 'update', 'delete') AND source_table <> 'beat'"""));
        Multiset<List<String>> made = since(0);
        Multiset<List<String>> due =
                Multisets.filter(
                        since(snapshotEnd), change -> !copiedAgain.contains(table(change)));
        // A key change between a chunk that has been sent and one that has not is half a change.
        for (List<String> change : List.copyOf(Multisets.difference(made, due))) {
            if (change.get(0).equals("update")) {
                made.add(List.of("delete", change.get(1), "0"));
                made.add(List.of("insert", "0", change.get(2)));
            }
        }
        assertThat(some(Multisets.difference(audited, made)))
                .as("changes audited twice, or never made")
                .isEmpty();
        assertThat(due).as("changes after the snapshot").isNotEmpty();
        assertThat(some(Multisets.difference(due, audited))).as("changes not audited").isEmpty();
        return audited.size();
    }

    private Multiset<List<String>> since(long id) {
        return HashMultiset.create(
                source.query("SELECT op, old, new FROM ledger.changes WHERE id > " + id));
    }

    private static long table(List<String> change) {
        return Math.max(Long.parseLong(change.get(1)), Long.parseLong(change.get(2))) % MOST_TABLES;
    }

    private static List<List<String>> some(Multiset<List<String>> changes) {
        return changes.stream().limit(20).toList();
    }
}
