package io.cdckit.format;

import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.util.Arrays;
import java.util.List;

/** The messages of {@link Formats#json()}. */
final class DefaultEnvelope extends Envelope {
    private static final char[] NULL = "null".toCharArray();
    private static final char[] NO_POSITION =
            ",\"binlog_file\":null,\"binlog_pos\":null".toCharArray();
    private static final char[] KEY = ",\"pk\":".toCharArray();
    private static final char[] BEFORE = ",\"before\":".toCharArray();
    private static final char[] AFTER = ",\"after\":".toCharArray();
    private static final char[][] OPERATIONS =
            Arrays.stream(Operation.values())
                    .map(operation -> (",\"op\":\"" + operation + "\",\"op_ts\":").toCharArray())
                    .toArray(char[][]::new);

    private String file = "";
    private char[] encodedFile = encode("");

    DefaultEnvelope(JsonOptions options) {
        super(options);
    }

    private static char[] encode(String file) {
        return (",\"binlog_file\":" + TextBuffer.quote(file) + ",\"binlog_pos\":").toCharArray();
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(opening("db", table.id()));
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        out.raw(layout.constants()[0]);
        origin(change);
        layout.rows().writeKey(out.raw(KEY), change.row());
        out.raw(BEFORE);
        images(change, layout, AFTER, NULL);
        out.raw('}');
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        out.raw(opening("db", change.table()));
        origin(change);
        out.raw(",\"pk\":null,\"before\":null,\"after\":null,\"ddl\":");
        out.quoted(ddl.statement()).raw('}');
    }

    private void origin(DataChangeInfo change) {
        out.raw(OPERATIONS[change.operation().ordinal()]);
        if (change.changeTimeMicros() == DataChangeInfo.NO_TIME) {
            out.raw(NULL);
        } else {
            out.number(change.getOperatorTime());
        }
        Position position = change.position();
        if (position == null) {
            out.raw(NO_POSITION);
            return;
        }
        if (!position.file().equals(file)) {
            file = position.file();
            encodedFile = encode(file);
        }
        out.raw(encodedFile).number(position.offset());
    }
}
