package io.cdckit.ddl;

import com.google.common.collect.Iterables;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and alters single table definitions. */
public final class Definitions {
    private static final DdlSession SESSION = DdlSession.of(null);

    private Definitions() {}

    /**
     * A table's full definition as the server has it now; null if there is no such table, or it is
     * a view. It needs only {@code SELECT} on the table, and leaves the connection's settings as
     * they were.
     *
     * @throws IllegalArgumentException if the server's definition is not understood
     */
    public static @Nullable TableDefinition read(Connection connection, TableId table)
            throws SQLException {
        return Iterables.getFirst(readAll(connection, List.of(table)), null);
    }

    /** Like {@link #read}, for many tables. It leaves out those for which that gives null. */
    public static List<TableDefinition> readAll(Connection connection, Collection<TableId> tables)
            throws SQLException {
        return ServerDefinition.read(connection, tables);
    }

    /**
     * The definition that a {@code CREATE TABLE} statement declares.
     *
     * @throws IllegalArgumentException if the statement is anything else, or is not understood
     */
    public static TableDefinition parse(String createTable, DdlSession session) {
        for (TableChange change : DdlParser.parse(createTable, session)) {
            for (SchemaAction action : change.change().actions()) {
                if (action instanceof SchemaAction.CreateTable create) {
                    return create.definition();
                } else if (action instanceof SchemaAction.Unparsed unparsed) {
                    throw new IllegalArgumentException(
                            "The definition of "
                                    + change.table()
                                    + " is not understood. "
                                    + unparsed.reason());
                }
            }
        }
        throw new IllegalArgumentException("The statement is not a CREATE TABLE.");
    }

    /**
     * A definition after the actions of one statement. Creating or replacing the table gives the
     * new definition; dropping or emptying it leaves the definition as it is.
     *
     * @throws IllegalArgumentException if an action does not fit the table, or is {@link
     *     SchemaAction.Unparsed}
     */
    public static TableDefinition apply(TableDefinition definition, List<SchemaAction> actions) {
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.CreateTable create) {
                return create.definition();
            } else if (action instanceof SchemaAction.ReplaceTable replace) {
                return replace.definition();
            } else if (action instanceof SchemaAction.Unparsed unparsed) {
                throw new IllegalArgumentException(
                        "A change to "
                                + definition.id()
                                + " is not understood. "
                                + unparsed.reason());
            }
        }
        return new Alteration(definition, actions, SESSION, null).after();
    }

    /**
     * For each column that a table has after the actions of an {@code ALTER TABLE}, the old column
     * whose values it holds, or null if it was added.
     *
     * @throws IllegalArgumentException if an action does not fit the table
     */
    public static List<@Nullable String> origins(
            TableDefinition definition, List<SchemaAction> actions) {
        return Collections.unmodifiableList(
                new Alteration(definition, actions, SESSION, null).origins());
    }
}
