package io.cdckit.format;

import io.cdckit.format.internal.Literal;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.util.List;

/** The messages of {@link Formats#flat()}. */
final class FlatEnvelope extends Envelope {
    private static final Literal EMPTY = new Literal("{}");
    private static final Literal AFTER = new Literal(",\"afterData\":");

    FlatEnvelope(JsonOptions options) {
        super(options);
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(opening("database", table.id()));
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        out.raw(layout.constants()[0]);
        out.raw(
                switch (change.operation()) {
                    case SNAPSHOT -> ",\"type\":\"read\",\"beforeData\":";
                    case INSERT -> ",\"type\":\"insert\",\"beforeData\":";
                    case UPDATE -> ",\"type\":\"update\",\"beforeData\":";
                    default -> ",\"type\":\"delete\",\"beforeData\":";
                });
        images(change, layout, AFTER, EMPTY);
        out.raw('}');
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        out.raw(opening("database", change.table())).raw(",\"type\":");
        out.quoted(change.operation() == Operation.TRUNCATE ? "truncate" : "ddl");
        out.raw(",\"beforeData\":{},\"afterData\":{},\"ddl\":").quoted(ddl.statement()).raw('}');
    }
}
