package io.cdckit.format;

import io.cdckit.format.internal.Literal;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.Position;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages of {@link Formats#json()}. */
final class DefaultEnvelope extends Envelope {
    private static final Literal NULL = new Literal("null");
    private static final Literal NO_POSITION =
            new Literal(",\"binlog_file\":null,\"binlog_pos\":null");
    private static final Literal KEY = new Literal(",\"pk\":");
    private static final Literal BEFORE = new Literal(",\"before\":");
    private static final Literal AFTER = new Literal(",\"after\":");
    private static final Literal[] OPERATIONS =
            Arrays.stream(Operation.values())
                    .map(operation -> new Literal(",\"op\":\"" + operation + "\",\"op_ts\":"))
                    .toArray(Literal[]::new);

    /** The message up to its key, which all rows of a binlog event or of a snapshot share. */
    private final TextBuffer head = new TextBuffer(128);

    private @Nullable Layout headLayout;
    private @Nullable Operation headOperation;
    private long headTime;
    private long headOffset;
    private String headFile = "";

    private String file = "";
    private Literal encodedFile = encode("");

    DefaultEnvelope(JsonOptions options) {
        super(options);
    }

    private static Literal encode(String file) {
        return new Literal(",\"binlog_file\":" + TextBuffer.quote(file) + ",\"binlog_pos\":");
    }

    @Override
    List<String> constants(TableDefinition table) {
        return List.of(opening("db", table.id()));
    }

    @Override
    void writeRow(DataChangeInfo change, Layout layout) {
        if (layout != headLayout
                || change.operation() != headOperation
                || change.changeTimeMicros() != headTime
                || change.getFilePos() != headOffset
                || !change.getFileName().equals(headFile)) {
            origin(head.clear().raw(layout.constants()[0]), change);
            head.raw(KEY);
            headLayout = layout;
            headOperation = change.operation();
            headTime = change.changeTimeMicros();
            headOffset = change.getFilePos();
            headFile = change.getFileName();
        }
        layout.rows().writeKey(out.raw(head), change.row());
        out.raw(BEFORE);
        images(change, layout, AFTER, NULL);
        out.raw('}');
    }

    @Override
    void writeDdl(DataChangeInfo change, SchemaChange ddl) {
        out.raw(opening("db", change.table()));
        origin(out, change);
        out.raw(",\"pk\":null,\"before\":null,\"after\":null,\"ddl\":");
        out.quoted(ddl.statement()).raw('}');
    }

    private void origin(TextBuffer to, DataChangeInfo change) {
        to.raw(OPERATIONS[change.operation().ordinal()]);
        if (change.changeTimeMicros() == DataChangeInfo.NO_TIME) {
            to.raw(NULL);
        } else {
            to.number(change.getOperatorTime());
        }
        Position position = change.position();
        if (position == null) {
            to.raw(NO_POSITION);
            return;
        }
        if (!position.file().equals(file)) {
            file = position.file();
            encodedFile = encode(file);
        }
        to.raw(encodedFile).number(position.offset());
    }
}
