package io.cdckit.format;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.cdckit.internal.PerDefinition;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Binds rows to a POJO or record, with no JSON in between. A field takes the column with its name,
 * ignoring letter case and underscores, or the one its {@code JsonProperty} or {@code JsonAlias}
 * names. A value that would lose anything, or a field with no column, is a {@link
 * ConversionException}. Each option returns a new format. An instance belongs to one thread.
 */
public final class PojoFormat<T> implements ChangeFormat<T> {
    private static final long serialVersionUID = 1L;

    private final Class<T> type;
    private final @Nullable ZoneId zone;
    private final Set<String> optional;
    private final transient PojoClass<T> pojo;
    private final transient PerDefinition<FieldBinding[]> bindings;

    PojoFormat(Class<T> type) {
        this(checked(type), null, Set.of());
    }

    private PojoFormat(Class<T> type, @Nullable ZoneId zone, Set<String> optional) {
        this.type = type;
        this.zone = zone;
        this.optional = optional;
        pojo = new PojoClass<>(type, zone);
        bindings = new PerDefinition<>(table -> FieldBinding.bind(pojo.targets(), optional, table));
    }

    private static <T> Class<T> checked(Class<T> type) {
        checkArgument(
                !type.getName().startsWith("java.") && !type.isEnum() && !type.isArray(),
                "%s is no POJO or record: give a class with a field for each column you need",
                type.getName());
        PojoTypeFactory.of(type);
        return type;
    }

    private Object readResolve() {
        return new PojoFormat<>(type, zone, optional);
    }

    /**
     * The zone in which a {@code DATETIME} becomes an {@code Instant} and a {@code TIMESTAMP} a
     * {@code LocalDateTime}. Without one, both are refused.
     */
    public PojoFormat<T> zone(ZoneId value) {
        return new PojoFormat<>(type, requireNonNull(value, "zone"), optional);
    }

    /** Leaves these fields null for a table that has no column for them. */
    public PojoFormat<T> optional(String... fields) {
        FieldBinding.checkOptional(List.of(fields), pojo.targets());
        Set<String> all = new HashSet<>(optional);
        all.addAll(List.of(fields));
        return new PojoFormat<>(type, zone, Set.copyOf(all));
    }

    /** Every row change and truncation, with its operation and both images. */
    public ChangeFormat<TypedChange<T>> changes() {
        return new Typed<>(new PojoFormat<>(type, zone, optional));
    }

    @Override
    public void format(DataChangeInfo change, Collector<T> out) {
        T after = bind(change.after(), change);
        if (after != null) {
            out.collect(after);
        }
    }

    @Override
    public TypeInformation<T> producedType() {
        return PojoTypeFactory.of(type);
    }

    private @Nullable T bind(@Nullable RowImage row, DataChangeInfo change) {
        try {
            return row == null ? null : pojo.create(bindings.get(row.definition()), row);
        } catch (ConversionException e) {
            throw e.at(change.position());
        }
    }

    private record Typed<T>(PojoFormat<T> rows) implements ChangeFormat<TypedChange<T>> {
        @Override
        public void format(DataChangeInfo change, Collector<TypedChange<T>> out) {
            if (change.operation().isRow() || change.operation() == Operation.TRUNCATE) {
                out.collect(
                        new TypedChange<>(
                                change.operation(),
                                change.table(),
                                rows.bind(change.before(), change),
                                rows.bind(change.after(), change),
                                change.position(),
                                change.changeTime().orElse(null)));
            }
        }

        @Override
        public TypeInformation<TypedChange<T>> producedType() {
            return PojoTypeFactory.changesOf(rows.type);
        }
    }
}
