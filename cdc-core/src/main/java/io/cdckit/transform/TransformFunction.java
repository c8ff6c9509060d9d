package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ChangeFormat;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.transform.Lineage.Note;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link Transforms} and checkpoints the renames they have followed. Every subtask gets all of
 * them back, since any may be the next to read the log. Their {@link Effects} go to one each.
 */
final class TransformFunction<T> extends FormatFunction<T> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;
    private static final String VERSION = "1";

    private final Transforms transforms;
    private transient @Nullable ListState<List<String>> state;
    private transient @Nullable ListState<byte[]> storedEffects;
    private transient @Nullable Effects effects;

    /** The format must be one that applies these transforms. */
    TransformFunction(Transforms transforms, ChangeFormat<T> format, boolean routes) {
        super(format, routes);
        this.transforms = transforms;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        state =
                context.getOperatorStateStore()
                        .getUnionListState(
                                new ListStateDescriptor<>("renames", Types.LIST(Types.STRING)));
        List<Note> notes = new ArrayList<>();
        for (List<String> note : state.get()) {
            if (!note.get(0).equals(VERSION)) {
                throw new SetupException(
                        "The state of the transforms was written by a newer CDC Kit. Use that one.");
            }
            notes.add(new Note(note.get(1), note.get(2), note.get(3), note.get(4)));
        }
        transforms.lineage().restore(notes);
        effects = new Effects(List.of(transforms));
        storedEffects =
                context.getOperatorStateStore()
                        .getListState(
                                new ListStateDescriptor<>(
                                        "effects", BytePrimitiveArraySerializer.INSTANCE));
        for (byte[] stored : storedEffects.get()) {
            effects.restore(stored, table -> true, (table, column) -> true);
        }
    }

    @Override
    public void processElement(DataChangeInfo change, Context context, Collector<T> out) {
        super.processElement(change, context, out);
        requireNonNull(effects).note(change);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        requireNonNull(storedEffects).update(List.of(requireNonNull(effects).toBytes()));
        requireNonNull(state)
                .update(
                        transforms.lineage().notes().stream()
                                .map(
                                        n ->
                                                List.of(
                                                        VERSION,
                                                        n.rule(),
                                                        n.database(),
                                                        n.table(),
                                                        n.column()))
                                .toList());
    }

    @Override
    public void close() {
        transforms.report();
    }
}
