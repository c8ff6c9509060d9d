package io.cdckit.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.cdckit.connect.internal.Announcement;
import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.ddl.TableChange;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.Column;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Position;
import io.cdckit.model.RowImage;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table's changes from plain values, with no database.
 *
 * <pre>{@code
 * TestTable orders = TestTable.of("CREATE TABLE shop.orders (id BIGINT PRIMARY KEY, at DATETIME)");
 * DataChangeInfo change = orders.insert(29, "2025-06-14 08:50:01");
 * }</pre>
 *
 * <p>A value is anything that its column holds without loss, or its text as SQL writes it; a {@code
 * TIMESTAMP} with no offset is in UTC. Positions rise from change to change, across all tables.
 */
public final class TestTable {
    private static final DdlSession SESSION = DdlSession.of("test").withTimeZone("+00:00");
    private static final AtomicLong OFFSET = new AtomicLong();

    private final Catalog catalog = Catalog.complete(table -> true);
    private TableDefinition definition;
    private Instant time = Instant.parse("2025-06-14T00:00:00Z");

    private TestTable(TableDefinition definition) {
        this.definition = definition;
        catalog.put(definition);
    }

    /**
     * The table that a {@code CREATE TABLE} declares, in database {@code test} if it names none.
     */
    public static TestTable of(String createTable) {
        return new TestTable(Definitions.parse(createTable, SESSION));
    }

    /** The table as it is now. */
    public TableDefinition definition() {
        return definition;
    }

    /** Sets the time of the changes that follow. At first it is 2025-06-14T00:00:00Z. */
    public TestTable at(Instant value) {
        time = requireNonNull(value);
        return this;
    }

    /** A row with a value for each column, in order. */
    public RowImage row(@Nullable Object... values) {
        List<Column> columns = definition.columns();
        checkArgument(
                values.length == columns.size(),
                "Table %s takes %s values, but %s were given",
                definition,
                columns.size(),
                values.length);
        @Nullable Object[] held = new Object[values.length];
        for (int i = 0; i < held.length; i++) {
            held[i] = convert(columns.get(i), values[i]);
        }
        return RowImage.of(definition, held);
    }

    /** A row with these values by column name, and each other column's literal default or NULL. */
    public RowImage rowOf(Map<String, ?> values) {
        Object[] all = definition.columns().stream().map(ModelValues::defaultOf).toArray();
        values.forEach((column, value) -> all[definition.require(column)] = value);
        return row(all);
    }

    private @Nullable Object convert(Column column, @Nullable Object value) {
        try {
            if (value == null && !column.nullable()) {
                throw new DoesNotFit("It is NOT NULL.");
            }
            return value == null ? null : ModelValues.of(value, column.type());
        } catch (DoesNotFit e) {
            throw new IllegalArgumentException(
                    "Column '%s' of %s cannot take %s. %s"
                            .formatted(column.name(), definition.id(), value, e.getMessage()));
        }
    }

    /** The announcement with which a source starts the table's snapshot. */
    public DataChangeInfo announce() {
        return Announcement.of(definition).at(null, null, time);
    }

    /** A row that the snapshot read. Like the methods below, it takes values or one row. */
    public DataChangeInfo snapshot(@Nullable Object... values) {
        return DataChangeInfo.snapshot(rowFrom(values)).at(null, null, time);
    }

    /** An insert. */
    public DataChangeInfo insert(@Nullable Object... values) {
        return logged(DataChangeInfo.insert(rowFrom(values)));
    }

    /** A delete. */
    public DataChangeInfo delete(@Nullable Object... values) {
        return logged(DataChangeInfo.delete(rowFrom(values)));
    }

    /** An update. */
    public DataChangeInfo update(RowImage before, RowImage after) {
        return logged(DataChangeInfo.update(before, after));
    }

    /** An update of one column. */
    public DataChangeInfo update(RowImage before, String column, @Nullable Object value) {
        Object held = convert(definition.columns().get(definition.require(column)), value);
        return update(before, before.with(column, held));
    }

    /** A truncation. */
    public DataChangeInfo truncate() {
        return ddl("TRUNCATE TABLE " + MySqlText.name(definition.id()));
    }

    /** A statement that alters, renames or drops this table. Later rows have the new definition. */
    public DataChangeInfo ddl(String statement) {
        List<TableChange> changes =
                catalog.apply(statement, SESSION.withDatabase(definition.id().database()));
        checkArgument(
                changes.size() == 1 && changes.get(0).table().equals(definition.id()),
                "The statement must change %s, and no other table",
                definition.id());
        SchemaChange change = changes.get(0).change();
        for (SchemaAction action : change.actions()) {
            if (action instanceof SchemaAction.Unparsed unparsed) {
                throw new IllegalArgumentException(unparsed.reason());
            }
        }
        DataChangeInfo made = logged(DataChangeInfo.ddl(definition.id(), change));
        if (change.after() != null) {
            definition = change.after();
        }
        return made;
    }

    private RowImage rowFrom(@Nullable Object[] values) {
        return values.length == 1 && values[0] instanceof RowImage row ? row : row(values);
    }

    private DataChangeInfo logged(DataChangeInfo change) {
        return change.at(
                new Position(1, "binlog.000001", OFFSET.addAndGet(100), 0, null), time, time);
    }
}
