package io.cdckit.source.internal.server;

import io.cdckit.ddl.DdlSession;
import io.cdckit.source.internal.log.Collations;
import io.cdckit.source.internal.log.LoggedStatement;
import io.cdckit.source.internal.log.ValueDecoders;
import java.sql.SQLException;

/** Gives a logged statement the meaning it had in the connection that ran it. */
public final class Statements {
    private Statements() {}

    /** Its text. */
    public static String text(SourceServer server, LoggedStatement statement) throws SQLException {
        int collation = statement.clientCollation();
        String charset = collation == 0 ? "utf8mb4" : server.collations().get(collation).charset();
        return ValueDecoders.text(charset).decode(statement.sql(), 0, statement.sql().length);
    }

    /** Its connection's settings. */
    public static DdlSession session(SourceServer server, LoggedStatement statement)
            throws SQLException {
        Collations collations = server.collations();
        DdlSession session =
                server.ddlSession()
                        .withDatabase(statement.database())
                        .withSqlMode(statement.sqlMode())
                        .withExplicitDefaultsForTimestamp(statement.explicitTimestampDefaults())
                        .withTimeZone(statement.timeZone());
        if (statement.schemaCollation() != 0) {
            session =
                    session.withServerCollation(collations.get(statement.schemaCollation()).name());
        }
        return statement.utf8mb4Collation() == 0
                ? session
                : session.withUtf8mb4Collation(collations.get(statement.utf8mb4Collation()).name());
    }
}
