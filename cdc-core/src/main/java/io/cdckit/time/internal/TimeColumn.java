package io.cdckit.time.internal;

import io.cdckit.internal.PerDefinition;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/** The value of the column that holds a row's event time. */
public final class TimeColumn implements SerializableFunction<DataChangeInfo, @Nullable Object> {
    private static final long serialVersionUID = 1L;

    private final String name;
    private transient @Nullable PerDefinition<Integer> indexes;

    public TimeColumn(String name) {
        this.name = name;
    }

    @Override
    public @Nullable Object apply(DataChangeInfo change) {
        if (indexes == null) {
            indexes = new PerDefinition<>(this::find);
        }
        RowImage row = change.row();
        return row.get(indexes.get(row.definition()));
    }

    /**
     * The column's index.
     *
     * @throws IllegalArgumentException if the table lacks it, or it cannot hold a time
     */
    public int find(TableDefinition table) {
        int index = table.require(name);
        ColumnType type = table.columns().get(index).type();
        return switch (type.kind()) {
            case FLOAT, BOOLEAN, TIME, JSON, BYTES, GEOMETRY ->
                    throw new IllegalArgumentException(
                            "Column %s.%s is %s, which holds no point in time. Choose another"
                                            .formatted(table.id(), name, type.name())
                                    + " column, or convert it with EventTime.of(..).");
            default -> index;
        };
    }
}
