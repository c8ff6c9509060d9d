package io.cdckit.format;

import static java.util.Objects.requireNonNull;

import io.cdckit.format.FieldBinding.Target;
import io.cdckit.internal.PerDefinition;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * A changelog for Flink's Table API. An update gives {@code -U} and {@code +U}, and a key change
 * {@code -D} and {@code +I}. A value that does not fit its field is a {@link ConversionException},
 * never a silent null. Each option returns a new format. An instance belongs to one thread.
 */
public final class RowDataFormat implements ChangeFormat<RowData> {
    private static final long serialVersionUID = 1L;

    private final RowType type;
    private final @Nullable ZoneId zone;
    private final Set<String> optional;
    private final boolean ignoreTruncate;
    private final transient List<Target> targets;
    private final transient PerDefinition<FieldBinding[]> bindings;

    RowDataFormat(RowType type) {
        this(type, null, Set.of(), false);
    }

    private RowDataFormat(
            RowType type, @Nullable ZoneId zone, Set<String> optional, boolean ignoreTruncate) {
        this.type = type;
        this.zone = zone;
        this.optional = optional;
        this.ignoreTruncate = ignoreTruncate;
        targets =
                type.getFields().stream().map(field -> RowDataValues.target(field, zone)).toList();
        bindings = new PerDefinition<>(table -> FieldBinding.bind(targets, optional, table));
    }

    private Object readResolve() {
        return new RowDataFormat(type, zone, optional, ignoreTruncate);
    }

    /**
     * The zone in which a {@code DATETIME} becomes a {@code TIMESTAMP_LTZ}, and MySQL's {@code
     * TIMESTAMP} Flink's. Without one, both are refused.
     */
    public RowDataFormat zone(ZoneId value) {
        return new RowDataFormat(type, requireNonNull(value, "zone"), optional, ignoreTruncate);
    }

    /** Leaves these fields null for a table that has no column for them. */
    public RowDataFormat optional(String... fields) {
        FieldBinding.checkOptional(List.of(fields), targets);
        Set<String> all = new HashSet<>(optional);
        all.addAll(List.of(fields));
        return new RowDataFormat(type, zone, Set.copyOf(all), ignoreTruncate);
    }

    /** Passes over a truncation, which a changelog cannot express, instead of failing. */
    public RowDataFormat ignoreTruncate() {
        return new RowDataFormat(type, zone, optional, true);
    }

    /** The type of the rows. */
    public RowType rowType() {
        return type;
    }

    @Override
    public void format(DataChangeInfo change, Collector<RowData> out) {
        RowImage before = change.before();
        RowImage after = change.after();
        if (before != null && after != null) {
            boolean moves = change.changesKey();
            RowData old = convert(moves ? RowKind.DELETE : RowKind.UPDATE_BEFORE, before, change);
            RowData now = convert(moves ? RowKind.INSERT : RowKind.UPDATE_AFTER, after, change);
            out.collect(old);
            out.collect(now);
        } else if (change.operation().isRow()) {
            RowKind kind = after == null ? RowKind.DELETE : RowKind.INSERT;
            out.collect(convert(kind, change.row(), change));
        } else if (change.operation() == Operation.TRUNCATE && !ignoreTruncate) {
            throw new ConversionException(
                    change.table(),
                    null,
                    change.position(),
                    "the table was emptied, and a changelog cannot retract rows it is not given."
                            + " Start the job afresh, or accept the stale rows with"
                            + " ignoreTruncate().");
        }
    }

    private RowData convert(RowKind kind, RowImage row, DataChangeInfo change) {
        try {
            FieldBinding[] fields = bindings.get(row.definition());
            GenericRowData data = new GenericRowData(kind, fields.length);
            for (int i = 0; i < fields.length; i++) {
                data.setField(i, fields[i].read(row));
            }
            return data;
        } catch (ConversionException e) {
            throw e.at(change.position());
        }
    }

    @Override
    public TypeInformation<RowData> producedType() {
        return InternalTypeInfo.of(type);
    }
}
