package io.cdckit.table;

import io.cdckit.connect.SetupException;
import io.cdckit.internal.Operators;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.transform.Changes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** One table of a stream, cut down by the planner to the columns that a query uses. */
final class Scan
        implements ScanTableSource,
                SupportsProjectionPushDown,
                SupportsReadingMetadata,
                SupportsSourceWatermark {
    private final DataStream<DataChangeInfo> changes;
    private final TableShapes shapes;
    private final boolean ignoreTruncate;
    private RowType columns;
    private @Nullable LogicalType withRowtime;

    Scan(
            DataStream<DataChangeInfo> changes,
            TableShapes shapes,
            RowType columns,
            boolean ignoreTruncate) {
        this.changes = changes;
        this.shapes = shapes;
        this.columns = columns;
        this.ignoreTruncate = ignoreTruncate;
    }

    Changelog changelog() {
        return Changelog.of(shapes, columns, ignoreTruncate);
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.all();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext provider, StreamExecutionEnvironment env) {
                var rows = Changes.format(changes, changelog()).name(asSummaryString());
                provider.generateUid("rows").ifPresent(rows::uid);
                return withRowtime == null
                        ? rows
                        : Operators.chain(rows, new Rowtime(), InternalTypeInfo.of(withRowtime));
            }

            @Override
            public boolean isBounded() {
                return false;
            }
        };
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    @Override
    public void applyProjection(int[][] paths, DataType produced) {
        List<RowType.RowField> all = columns.getFields();
        columns = new RowType(false, Arrays.stream(paths).map(path -> all.get(path[0])).toList());
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        return Map.of("rowtime", DataTypes.TIMESTAMP_LTZ(3).notNull());
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType produced) {
        withRowtime = keys.isEmpty() ? null : produced.getLogicalType();
    }

    /** The stream's watermarks pass through in any case. */
    @Override
    public void applySourceWatermark() {}

    @Override
    public Scan copy() {
        Scan copy = new Scan(changes, shapes, columns, ignoreTruncate);
        copy.withRowtime = withRowtime;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Table " + shapes.id;
    }

    private static final class Rowtime extends ProcessFunction<RowData, RowData> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(RowData row, Context context, Collector<RowData> out) {
            Long time = context.timestamp();
            if (time == null || time == Long.MIN_VALUE) {
                throw new SetupException("A row has no rowtime. Give the source an eventTime(..).");
            }
            out.collect(
                    new JoinedRowData(
                            row.getRowKind(),
                            row,
                            GenericRowData.of(TimestampData.fromEpochMillis(time))));
        }
    }
}
