package io.cdckit.format;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.internal.NearMatch;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Fills one field of a POJO or {@code RowData} from the rows of one definition.
 *
 * @param index the column, or -1 if the table has none for an optional field
 * @param converter null if values need no conversion
 */
record FieldBinding(Target target, int index, @Nullable Converter converter) {

    /**
     * A field to fill.
     *
     * @param columns the names its column may have
     * @param description its name and type, for errors
     * @param whenNull how to let it take null, if it cannot
     * @param converters gives the converter from a type, or throws {@link DoesNotFit}
     */
    record Target(
            String name,
            List<String> columns,
            String description,
            @Nullable String whenNull,
            Function<ColumnType, Converter> converters) {}

    /** Refuses a name that is none of the fields', or whose field cannot take null. */
    static void checkOptional(Collection<String> names, List<Target> targets) {
        List<String> known = targets.stream().map(Target::name).toList();
        for (String name : names) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(
                        "There is no field '" + name + "'. " + NearMatch.hint(name, known));
            }
            Target target = targets.get(known.indexOf(name));
            if (target.whenNull != null) {
                throw new IllegalArgumentException(
                        "Field %s cannot be optional. %s"
                                .formatted(target.description, target.whenNull));
            }
        }
    }

    /** Binds each field to the column with its name, ignoring letter case and underscores. */
    static FieldBinding[] bind(List<Target> targets, Set<String> optional, TableDefinition table) {
        ListMultimap<String, String> byLooseName =
                Multimaps.index(Lists.transform(table.columns(), Column::name), JavaValues::loose);
        return targets.stream()
                .map(
                        target ->
                                bind(
                                        target,
                                        find(target, table, byLooseName),
                                        optional.contains(target.name),
                                        table))
                .toArray(FieldBinding[]::new);
    }

    private static FieldBinding bind(
            Target target, int index, boolean optional, TableDefinition table) {
        if (index < 0) {
            if (optional) {
                return new FieldBinding(target, -1, null);
            }
            List<String> names = table.columns().stream().map(Column::name).toList();
            throw new ConversionException(
                    table.id(),
                    null,
                    null,
                    "field %s has no column. %s If only some tables have it, name it in optional(...)."
                            .formatted(
                                    target.description,
                                    NearMatch.hint(target.columns.get(0), names)));
        }
        try {
            Converter converter = target.converters.apply(table.columns().get(index).type());
            return new FieldBinding(
                    target, index, JavaValues.isIdentity(converter) ? null : converter);
        } catch (DoesNotFit e) {
            throw misfit(target, table, index, e);
        }
    }

    private static int find(
            Target target, TableDefinition table, ListMultimap<String, String> byLooseName) {
        for (String name : target.columns) {
            if (table.indexOf(name) >= 0) {
                return table.indexOf(name);
            }
        }
        List<String> near =
                target.columns.stream()
                        .map(JavaValues::loose)
                        .distinct()
                        .flatMap(name -> byLooseName.get(name).stream())
                        .toList();
        if (near.size() > 1) {
            throw new ConversionException(
                    table.id(),
                    null,
                    null,
                    "field %s could be any of %s. Give it the exact name of one."
                            .formatted(target.description, near));
        }
        return near.isEmpty() ? -1 : table.indexOf(near.get(0));
    }

    /** The field's value in a row of the definition. */
    @Nullable Object read(RowImage row) {
        Object value = index < 0 ? null : row.get(index);
        try {
            if (value != null && converter != null) {
                value = converter.convert(value);
            }
            if (value == null && target.whenNull != null) {
                throw new DoesNotFit("The value is NULL or an invalid date. " + target.whenNull);
            }
            return value;
        } catch (DoesNotFit e) {
            throw misfit(target, row.definition(), index, e);
        }
    }

    private static ConversionException misfit(
            Target target, TableDefinition table, int index, DoesNotFit why) {
        return new ConversionException(
                table.id(),
                table.columns().get(index).name(),
                null,
                "it does not fit field " + target.description + ". " + why.getMessage());
    }
}
