package io.cdckit.docs;

import io.cdckit.ddl.Catalog;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.ddl.TableChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.slf4j.Logger;

/** The code of docs/schema-changes.md. */
class SchemaChangesPage {
    void actions(DataChangeInfo change, Logger log) {
        SchemaChange ddl = change.schemaChange(); // null for a row
        for (SchemaAction action : ddl.actions()) {
            if (action instanceof SchemaAction.AddColumn add) {
                log.info("{} gained {}", change.table(), MySqlText.column(add.column()));
            }
        }
    }

    List<TableChange> catalog(Connection connection) throws SQLException {
        Catalog catalog = Catalog.complete(table -> table.database().equals("shop"));
        catalog.readDatabases(connection);
        catalog.put(Definitions.read(connection, new TableId("shop", "orders")));

        List<TableChange> changes =
                catalog.apply("ALTER TABLE orders ADD note TEXT", DdlSession.of("shop"));
        return changes;
    }
}
