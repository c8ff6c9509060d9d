package io.cdckit.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.cdckit.ddl.Definitions;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Mark;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.testkit.MySqlOracle;
import io.cdckit.testkit.TestDatabase;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Folds a stream into tables. A strict fold ignores marks, and fails on a row that comes twice or a
 * before image that is not the row it holds. A replica's fold takes a stream with replays, as a
 * sink outside Flink's state gets it.
 */
final class Fold {
    /** The value that an added column gave to all rows. The first image to show it tells it. */
    private static final class Filler {
        private boolean known;
        private Object value;
    }

    private static final class Table {
        private TableDefinition definition;
        private String copyId;
        private Map<List<Object>, List<Map<String, Object>>> rows = new LinkedHashMap<>();

        Table(TableDefinition definition) {
            this.definition = definition;
        }

        List<Object> key(Map<String, Object> row) {
            return definition.primaryKey().stream().map(row::get).toList();
        }

        List<Map<String, Object>> all() {
            return rows.values().stream().flatMap(List::stream).toList();
        }

        void add(Map<String, Object> row) {
            rows.computeIfAbsent(key(row), key -> new ArrayList<>()).add(row);
        }

        void refill(List<Map<String, Object>> all) {
            rows = new LinkedHashMap<>();
            all.forEach(this::add);
        }

        boolean remove(Map<String, Object> row) {
            List<Map<String, Object>> held = rows.getOrDefault(key(row), new ArrayList<>());
            int index = held.indexOf(row);
            for (int i = 0; index < 0 && i < held.size(); i++) {
                index = matches(held.get(i), row) ? i : -1;
            }
            if (index >= 0) {
                held.remove(index).forEach((name, value) -> learn(value, row.get(name)));
                rows.remove(key(row), List.of());
            }
            return index >= 0;
        }

        private static void learn(Object held, Object value) {
            if (held instanceof Filler filler && !(value instanceof Filler)) {
                filler.known = true;
                filler.value = value;
            }
        }

        private static boolean matches(Map<String, Object> held, Map<String, Object> row) {
            return held.keySet().equals(row.keySet())
                    && held.keySet().stream()
                            .allMatch(
                                    name ->
                                            held.get(name) instanceof Filler filler
                                                    ? !filler.known
                                                            || Objects.equals(
                                                                    filler.value, row.get(name))
                                                    : Objects.equals(
                                                            held.get(name), row.get(name)));
        }
    }

    private final Map<TableId, Table> tables = new HashMap<>();
    private final boolean strict;
    private final boolean cascades;
    private final Map<String, Position> applied = new HashMap<>();

    private Fold(List<DataChangeInfo> changes, boolean strict, boolean cascades) {
        this.strict = strict;
        this.cascades = cascades;
        changes.forEach(this::apply);
    }

    /** With cascades it repeats those of foreign keys, which servers before 9.6 do not log. */
    static Fold strict(List<DataChangeInfo> changes, boolean cascades) {
        return new Fold(changes, true, cascades);
    }

    static Fold asReplica(List<DataChangeInfo> changes, boolean cascades) {
        return new Fold(changes, false, cascades);
    }

    /** The rows of a table that the fold holds. */
    List<Map<String, Object>> rows(String database, String table) {
        return tables.get(new TableId(database, table)).all();
    }

    /** Checks these tables, or all, against MySQL. This uses the fold up. */
    void assertEquals(TestDatabase database, String... only) {
        List<String> names = only.length > 0 ? List.of(only) : MySqlOracle.tables(database);
        assertThat(tables.keySet().stream().filter(id -> id.database().equals(database.name())))
                .extracting(TableId::table)
                .containsExactlyInAnyOrderElementsOf(names);
        for (String name : names) {
            Table table = tables.get(new TableId(database.name(), name));
            for (Map<String, Object> row : MySqlOracle.rows(database, name)) {
                Map<String, Object> wanted = plain(row);
                if (!table.remove(wanted)) {
                    fail(
                            "%s lacks %.900s; it has %.900s",
                            name, wanted, table.rows.get(table.key(wanted)));
                }
            }
            assertThat(table.all().stream().limit(3))
                    .as("rows that %s should not have", name)
                    .isEmpty();
        }
    }

    private void apply(DataChangeInfo change) {
        Position position = change.position();
        if (position != null) {
            // Files tell nothing across a failover, and numbers nothing without GTIDs.
            String origin =
                    position.gtid() == null ? "" : position.gtid().replaceFirst(":\\d+$", "");
            Position last = applied.get(origin);
            if (last != null && compare(position, last) <= 0) {
                assertThat(strict).as("%s comes after %s", change, last).isFalse();
                return;
            }
            if (change.mark() == null) {
                applied.put(origin, position);
            }
        }
        if (change.operation().isRow()) {
            row(change);
        } else if (change.schemaChange() != null) {
            ddl(change, change.schemaChange());
        } else if (change.mark() instanceof Mark.CopyTable copy) {
            Table table =
                    tables.computeIfAbsent(change.table(), id -> new Table(copy.definition()));
            if (!copy.copyId().equals(table.copyId)) {
                table.definition = copy.definition();
                table.copyId = copy.copyId();
                table.refill(strict ? table.all() : List.of());
            }
        } else if (change.mark() instanceof Mark.StaleRow stale) {
            Object[] values = new Object[stale.definition().columns().size()];
            List<String> key = stale.definition().primaryKey();
            for (int i = 0; i < key.size(); i++) {
                values[stale.definition().require(key.get(i))] = stale.key().values().get(i);
            }
            Table table = tables.get(change.table());
            Object removed =
                    table == null && !strict
                            ? null
                            : table.rows.remove(
                                    table.key(plain(RowImage.wrap(stale.definition(), values))));
            assertThat(strict && removed != null).as("%s names a live row", change).isFalse();
        }
    }

    private static int compare(Position a, Position b) {
        if (a.gtid() == null) {
            return a.compareTo(b);
        }
        return Arrays.compare(
                new long[] {Long.parseLong(a.gtid().replaceFirst(".*:", "")), a.ordinal()},
                new long[] {Long.parseLong(b.gtid().replaceFirst(".*:", "")), b.ordinal()});
    }

    private void row(DataChangeInfo change) {
        assertThat(tables.containsKey(change.table()) || !strict)
                .as("%s is announced", change)
                .isTrue();
        Table table =
                tables.computeIfAbsent(change.table(), id -> new Table(change.row().definition()));
        boolean keyed = !table.definition.primaryKey().isEmpty();
        Map<String, Object> before = change.before() == null ? null : plain(change.before());
        Map<String, Object> after = change.after() == null ? null : plain(change.after());
        if (before != null && !table.remove(before)) {
            // Until a child is copied again, it may lack a cascade that could not be repeated.
            if (strict && table.definition.foreignKeys().isEmpty()) {
                fail(
                        "%s changes %.900s, but the row is %.900s",
                        change, before, table.rows.get(table.key(before)));
            }
            if (keyed) {
                table.rows.remove(table.key(before));
            }
        }
        if (after != null) {
            boolean twice = keyed && table.rows.remove(table.key(after)) != null;
            if (twice && strict && table.definition.foreignKeys().isEmpty()) {
                fail("%s gives the key %s a second time", change, table.key(after));
            }
            table.add(after);
        }
        if (before != null && cascades && !change.skipsForeignKeys()) {
            cascade(change.table(), before, after);
        }
    }

    private void cascade(TableId parent, Map<String, Object> before, Map<String, Object> after) {
        for (Table child : tables.values()) {
            for (ForeignKey key : child.definition.foreignKeys()) {
                ForeignKey.Rule rule = after == null ? key.onDelete() : key.onUpdate();
                if (!key.parent().equals(parent) || rule == ForeignKey.Rule.RESTRICT) {
                    continue;
                }
                List<Object> old = values(before, key.parentColumns());
                if (old.contains(null)
                        || (after != null && old.equals(values(after, key.parentColumns())))) {
                    continue;
                }
                for (Map<String, Object> row : child.all()) {
                    if (values(row, key.columns()).equals(old) && child.remove(row)) {
                        Map<String, Object> changed = null;
                        if (after != null || rule == ForeignKey.Rule.SET_NULL) {
                            changed = new HashMap<>(row);
                            for (int i = 0; i < old.size(); i++) {
                                changed.put(
                                        key.columns().get(i),
                                        rule == ForeignKey.Rule.SET_NULL
                                                ? null
                                                : after.get(key.parentColumns().get(i)));
                            }
                            child.add(changed);
                        }
                        cascade(child.definition.id(), row, changed);
                    }
                }
            }
        }
    }

    private static List<Object> values(Map<String, Object> row, List<String> columns) {
        return new ArrayList<>(columns.stream().map(row::get).toList());
    }

    private void ddl(DataChangeInfo change, SchemaChange ddl) {
        List<SchemaAction> actions = ddl.actions();
        if (!actions.isEmpty() && actions.get(0) instanceof SchemaAction.CreateTable create) {
            boolean announces = change.position() == null;
            assertThat(announces || !strict || !tables.containsKey(change.table()))
                    .as("%s is new", change)
                    .isTrue();
            if (!announces || !tables.containsKey(change.table())) {
                tables.put(change.table(), new Table(create.definition()));
            }
            return;
        }
        Table table = tables.remove(change.table());
        if (table == null || actions.contains(new SchemaAction.DropTable())) {
            return;
        }
        if (change.operation() == Operation.TRUNCATE) {
            table.rows.clear();
        } else if (!actions.contains(new SchemaAction.CopyAgain())) {
            alter(table, ddl);
        }
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.RenameColumn rename) {
                followRename(
                        change.table(),
                        change.table(),
                        column -> column.equals(rename.from()) ? rename.to() : column);
            }
        }
        TableId name = change.table();
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.RenameTable rename) {
                name = rename.captured() ? rename.to() : null;
                followRename(change.table(), rename.to(), column -> column);
            }
        }
        if (name != null) {
            tables.put(name, table);
        }
    }

    private void followRename(TableId from, TableId to, UnaryOperator<String> column) {
        for (Table child : tables.values()) {
            List<ForeignKey> keys = new ArrayList<>(child.definition.foreignKeys());
            keys.replaceAll(
                    key ->
                            key.parent().equals(from)
                                    ? new ForeignKey(
                                            key.name(),
                                            key.columns(),
                                            to,
                                            key.parentColumns().stream().map(column).toList(),
                                            key.onDelete(),
                                            key.onUpdate())
                                    : key);
            child.definition = child.definition.toBuilder().foreignKeys(keys).build();
        }
    }

    private static void alter(Table table, SchemaChange ddl) {
        List<SchemaAction> actions =
                ddl.actions().stream()
                        .filter(action -> !(action instanceof SchemaAction.RenameTable))
                        .toList();
        List<String> origins = Definitions.origins(ddl.before(), actions);
        List<Filler> fillers = origins.stream().map(origin -> new Filler()).toList();
        List<Map<String, Object>> rows = new ArrayList<>();
        for (Map<String, Object> old : table.all()) {
            Map<String, Object> row = new HashMap<>();
            for (int i = 0; i < origins.size(); i++) {
                String name = ddl.after().columns().get(i).name();
                row.put(name, origins.get(i) == null ? fillers.get(i) : old.get(origins.get(i)));
            }
            rows.add(row);
        }
        table.definition = ddl.after();
        table.refill(rows);
    }

    private static Map<String, Object> plain(RowImage row) {
        return plain(MySqlOracle.comparable(row));
    }

    /** A whole number stays the same when its column is widened. */
    private static Map<String, Object> plain(Map<String, Object> row) {
        Map<String, Object> plain = new HashMap<>(row);
        plain.replaceAll(
                (name, value) ->
                        value instanceof Integer || value instanceof Long
                                ? BigInteger.valueOf(((Number) value).longValue())
                                : value);
        return plain;
    }
}
