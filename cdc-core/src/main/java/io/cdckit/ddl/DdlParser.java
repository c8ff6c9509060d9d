package io.cdckit.ddl;

import java.util.List;

/** Reads single DDL statements, with no knowledge of the tables they name. */
public final class DdlParser {
    private DdlParser() {}

    /**
     * What a statement does, as one change for each table. This never throws: a table statement
     * that is not understood gives {@link io.cdckit.model.SchemaAction.Unparsed}, and a statement
     * on anything but a permanent table gives nothing.
     *
     * <p>It takes a {@link Catalog} to know the tables of {@code DROP DATABASE}, the columns of
     * {@code CREATE TABLE ... LIKE}, and whether {@code IF [NOT] EXISTS} made a statement a no-op.
     */
    public static List<TableChange> parse(String statement, DdlSession session) {
        return Catalog.partial(table -> true).apply(statement, session);
    }
}
