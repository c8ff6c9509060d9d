package io.cdckit.ddl;

import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Table definitions that follow a server's DDL.
 *
 * <pre>{@code
 * Catalog catalog = Catalog.complete(table -> table.database().equals("shop"));
 * catalog.readDatabases(connection);
 * catalog.put(Definitions.read(connection, orders));
 * for (TableChange change : catalog.apply("ALTER TABLE orders ADD note TEXT", DdlSession.of("shop"))) {
 *     ...
 * }
 * }</pre>
 *
 * <p>It reports only on captured tables, but also follows the others that it sees being created,
 * since one of them may take a captured table's place. An instance belongs to one thread.
 */
public final class Catalog {
    private final Tracked tracked;
    private final Predicate<TableId> captured;

    private Catalog(Tracked tracked, Predicate<TableId> captured) {
        this.tracked = tracked;
        this.captured = captured;
    }

    /**
     * An empty catalog that will be given every captured table. It takes a captured name that it
     * does not hold to be free, so it can tell what {@code IF EXISTS} and {@code IF NOT EXISTS}
     * did.
     */
    public static Catalog complete(Predicate<TableId> captured) {
        return new Catalog(new Tracked(true), captured);
    }

    /**
     * An empty catalog that may lack captured tables. It reports statements on those as they are
     * written, with no {@code before}.
     */
    public static Catalog partial(Predicate<TableId> captured) {
        return new Catalog(new Tracked(false), captured);
    }

    /**
     * Restores what {@link #toBytes()} wrote.
     *
     * @throws IllegalArgumentException if the bytes are damaged or from a newer version
     */
    public static Catalog fromBytes(byte[] bytes, Predicate<TableId> captured) {
        return new Catalog(CatalogBytes.read(bytes), captured);
    }

    /**
     * The catalog in a versioned form that holds only its present state. Definitions are encoded
     * once, and the same array is returned until something changes, so do not modify it.
     */
    public byte[] toBytes() {
        return tracked.toBytes();
    }

    /**
     * An independent catalog in the same state. Definitions and their bytes are shared, so it is
     * cheap.
     */
    public Catalog copy() {
        return new Catalog(tracked.copy(), captured);
    }

    /** Adds a table, or replaces its definition. */
    public void put(TableDefinition definition) {
        tracked.put(definition);
    }

    /** Forgets a table. */
    public void remove(TableId table) {
        tracked.remove(table);
    }

    /** A table's definition, captured or not; null if there is no such table or it is not known. */
    public @Nullable TableDefinition get(TableId table) {
        return tracked.get(table);
    }

    /** The captured tables whose definitions are known. */
    public List<TableDefinition> tables() {
        return tracked.definitions().stream().filter(table -> captured.test(table.id())).toList();
    }

    /** Notes a database's default collation, which tables created in it inherit. */
    public void putDatabase(String name, String collation) {
        tracked.putDatabase(name, Charsets.canonical(collation));
    }

    /** Notes the default collation of every database that a connection can see. */
    public void readDatabases(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows =
                        statement.executeQuery(
                                "SELECT schema_name, default_collation_name FROM information_schema.schemata")) {
            while (rows.next()) {
                putDatabase(rows.getString(1), rows.getString(2));
            }
        }
    }

    /**
     * Applies a statement that the server has run, and returns what it did to captured tables. A
     * statement that is not understood, or does not fit the definition held, gives {@link
     * io.cdckit.model.SchemaAction.Unparsed}, and the table's definition is unknown from then on.
     */
    public List<TableChange> apply(String statement, DdlSession session) {
        return apply(statement, session, table -> null);
    }

    /**
     * Applies a statement, with help for captured tables whose new definition cannot be derived.
     *
     * @param lookup gives such a table as it is right after the statement, or null
     */
    public List<TableChange> apply(
            String statement,
            DdlSession session,
            Function<TableId, @Nullable TableDefinition> lookup) {
        return new Application(
                        tracked,
                        captured,
                        session,
                        lookup,
                        StatementReader.read(statement, session))
                .run();
    }
}
