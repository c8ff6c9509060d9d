package io.cdckit.transform;

import io.cdckit.connect.SetupException;
import io.cdckit.format.ConversionException;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.format.internal.TextBuffer;
import io.cdckit.model.Column;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.transform.TransformBuilder.RowFilter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rules for the rows of one definition, worked out once. */
final class RowPlan {
    private final TableView view;
    private final TableDefinition source;
    private final TableDefinition target;
    private final @Nullable TableId shard;
    private final RowFilter[] filters;
    private final int[] sources;
    private final @Nullable Converter[] converters;
    private final @Nullable String sourceTable;
    private final boolean listsChanges;
    private final boolean changesNothing;
    private @Nullable RowPlan unmapped;

    RowPlan(TableView view, TableDefinition source) {
        Rules rules = view.rules();
        List<Column> columns = source.columns();
        this.view = view;
        this.source = source;
        target = view.definition(source);
        shard = rules.merges(source.id()) ? source.id() : null;
        filters =
                rules.of(Rule.Kind.FILTER_ROWS)
                        .filter(rule -> view.lineage().covers(rule, source.id()))
                        .map(rule -> rule.argument(RowFilter.class))
                        .toArray(RowFilter[]::new);
        sources =
                IntStream.range(0, columns.size())
                        .filter(i -> view.shows(columns.get(i).name()))
                        .toArray();
        converters = new Converter[sources.length];
        Arrays.setAll(converters, i -> view.converter(columns.get(sources[i])));
        sourceTable = rules.sourceTable() == null ? null : source.id().toString();
        listsChanges = rules.changedColumns() != null;
        changesNothing =
                target == source
                        && shard == null
                        && Arrays.stream(converters).allMatch(Objects::isNull)
                        && columns.stream().allMatch(c -> view.name(c.name()).equals(c.name()));
    }

    /** The same plan without its mappings, for showing a row that failed in one. */
    RowPlan unmapped() {
        if (unmapped == null) {
            unmapped =
                    new RowPlan(
                            new TableView(view.rules(), view.lineage(), view.table(), false),
                            source);
        }
        return unmapped;
    }

    TableDefinition target() {
        return target;
    }

    @Nullable TableId shard() {
        return shard;
    }

    boolean changesNothing() {
        return changesNothing;
    }

    /** Whether the row passes every filter. */
    boolean admits(RowImage row) {
        try {
            for (RowFilter filter : filters) {
                if (!filter.test(row)) {
                    return false;
                }
            }
            return true;
        } catch (ConversionException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ConversionException.thrownBy("the row filter", source.id(), null, e);
        }
    }

    /** Whether two rows of the definition differ in a column that is kept. */
    boolean differ(RowImage before, RowImage after) {
        for (int index : sources) {
            if (!RowImage.same(before.get(index), after.get(index))) {
                return true;
            }
        }
        return false;
    }

    RowImage convert(RowImage row) {
        if (changesNothing) {
            return row;
        }
        @Nullable Object[] values = newValues();
        for (int i = 0; i < sources.length; i++) {
            values[i] = convert(i, row.get(sources[i]));
        }
        return RowImage.wrap(target, values);
    }

    /** An update's after image. What it did not change is taken from the converted before image. */
    RowImage convert(RowImage after, RowImage before, RowImage converted) {
        if (changesNothing) {
            return after;
        }
        @Nullable Object[] values = newValues();
        StringJoiner changed = listsChanges ? new StringJoiner(", ", "[", "]") : null;
        for (int i = 0; i < sources.length; i++) {
            Object value = after.get(sources[i]);
            if (converters[i] == null && changed == null) {
                values[i] = value;
            } else if (RowImage.same(value, before.get(sources[i]))) {
                values[i] = converted.get(i);
            } else {
                values[i] = convert(i, value);
                if (changed != null) {
                    changed.add(TextBuffer.quote(target.columns().get(i).name()));
                }
            }
        }
        if (changed != null) {
            values[values.length - 1] = changed.toString();
        }
        return RowImage.wrap(target, values);
    }

    private @Nullable Object[] newValues() {
        @Nullable Object[] values = new Object[target.columns().size()];
        if (sourceTable != null) {
            values[sources.length] = sourceTable;
        }
        return values;
    }

    RowKey convert(RowKey key) {
        @Nullable Object[] values = key.values().toArray();
        for (int k = 0; k < values.length; k++) {
            int index = source.indexOf(source.primaryKey().get(k));
            int i = Arrays.binarySearch(sources, index);
            Object value = values[k];
            if (value != null && converters[i] != null) {
                values[k] = convert(i, ModelValues.of(value, source.columns().get(index).type()));
            }
        }
        return RowKey.of(target.id(), values);
    }

    private @Nullable Object convert(int i, @Nullable Object value) {
        Converter converter = converters[i];
        if (converter == null || value == null) {
            return value;
        }
        String column = source.columns().get(sources[i]).name();
        try {
            Object result = converter.convert(value);
            if (result == null && !target.columns().get(i).nullable()) {
                throw new DoesNotFit("The result is null, and the column is in the primary key.");
            }
            return result;
        } catch (DoesNotFit e) {
            throw new ConversionException(
                    source.id(), column, null, "it does not fit its mapping. " + e.getMessage());
        } catch (SetupException e) {
            throw e;
        } catch (RuntimeException e) {
            throw ConversionException.thrownBy("its mapping", source.id(), column, e);
        }
    }
}
