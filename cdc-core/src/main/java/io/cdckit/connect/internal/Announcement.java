package io.cdckit.connect.internal;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.time.Instant;
import java.util.List;

/** The {@code CREATE TABLE}, with no position, that a source sends ahead of a table's rows. */
public final class Announcement {
    private Announcement() {}

    public static DataChangeInfo of(TableDefinition table) {
        SchemaChange create =
                new SchemaChange(
                        MySqlText.createTable(table),
                        List.of(new SchemaAction.CreateTable(table)),
                        null,
                        table,
                        null);
        return DataChangeInfo.ddl(table.id(), create).at(null, null, Instant.now());
    }
}
