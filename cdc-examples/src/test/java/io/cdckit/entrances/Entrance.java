package io.cdckit.entrances;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.source.MySqlCdc;
import io.cdckit.testkit.TestDatabase;

/** The two ways to read MySQL, which these tests hold to the same behaviour. */
enum Entrance {
    CONNECTOR,
    EXACT;

    SourceBuilder<?> from(Database database) {
        return this == EXACT ? MySqlCdc.from(database) : ConnectorCdc.from(database);
    }

    SourceBuilder<?> inChunksOf(int rows, Database database) {
        return this == EXACT
                ? MySqlCdc.from(database).chunkRows(rows)
                : ConnectorCdc.from(database).tune(connector -> connector.splitSize(rows));
    }

    SourceBuilder<?> tables(TestDatabase database, String glob) {
        return from(database.database()).tables(database.name() + "." + glob);
    }
}
