package io.cdckit.transform;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.transform.Rule.Kind;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.ExecutionConfig.ClosureCleanerLevel;
import org.apache.flink.api.java.ClosureCleaner;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rules of {@link Transforms}.
 *
 * <p>Rules use the source's names, so their order does not matter, except that the first of two
 * routes, masks or mappings for the same thing wins. Rows are filtered on the source's values; then
 * values are mapped, then masked. Tables are the globs of a {@code TablePattern}. Columns are named
 * in any letter case, with {@code *} for any text, {@code |} between alternative names of one
 * column, and commas between columns.
 */
public final class TransformBuilder {
    private final List<Rule> rules = new ArrayList<>();
    private final Set<Operation> operations = EnumSet.allOf(Operation.class);
    private boolean dropsNoOps;
    private @Nullable NameCase tableCase;
    private @Nullable NameCase columnCase;
    private @Nullable String tablePrefix;
    private @Nullable String changedColumns;
    private @Nullable String sourceTable;

    /** Decides from a row's source values whether it is kept. */
    @FunctionalInterface
    public interface RowFilter extends Serializable {
        /** Whether the row is kept. */
        boolean test(RowImage row);
    }

    /** Gives a column's new value. It is not called for NULL. */
    @FunctionalInterface
    public interface ValueMapper<T> extends Serializable {
        /** The new value: anything that the new type holds without loss, its text, or null. */
        @Nullable Object map(T value);
    }

    TransformBuilder() {}

    /** Keeps only these operations. A replica needs {@code DDL} and {@code MARK} too. */
    public TransformBuilder keepOperations(Operation first, Operation... more) {
        operations.retainAll(EnumSet.of(first, more));
        return this;
    }

    /** Drops these operations. */
    public TransformBuilder dropOperations(Operation first, Operation... more) {
        operations.removeAll(EnumSet.of(first, more));
        return this;
    }

    /** Keeps only these tables, and those of other calls. */
    public TransformBuilder keepTables(String... tables) {
        return add(Kind.KEEP_TABLES, String.join(",", tables), null);
    }

    /** Drops these tables. */
    public TransformBuilder dropTables(String... tables) {
        return add(Kind.DROP_TABLES, String.join(",", tables), null);
    }

    /** Keeps only these columns of the tables. They must include the primary key. */
    public TransformBuilder keepColumns(String tables, String... columns) {
        return add(Kind.KEEP_COLUMNS, tables, ColumnGlob.list(columns), null);
    }

    /** Drops these columns of the tables. */
    public TransformBuilder dropColumns(String tables, String... columns) {
        return add(Kind.DROP_COLUMNS, tables, ColumnGlob.list(columns), null);
    }

    /**
     * Keeps the rows that pass. An update that crosses the filter becomes an insert or a delete.
     */
    public TransformBuilder filterRows(String tables, RowFilter filter) {
        return add(Kind.FILTER_ROWS, tables, cleaned(filter));
    }

    /** Drops updates that change none of the columns that are kept. */
    public TransformBuilder dropNoOpUpdates() {
        dropsNoOps = true;
        return this;
    }

    /** Replaces the columns' values with {@link Mask#stars()}. */
    public TransformBuilder mask(String tables, String... columns) {
        return add(Kind.MASK, tables, ColumnGlob.list(columns), Mask.stars());
    }

    /** Masks the columns' values in both images, in defaults and in failures. */
    public TransformBuilder mask(String tables, String columns, Mask mask) {
        return add(Kind.MASK, tables, ColumnGlob.list(columns), requireNonNull(mask, "mask"));
    }

    /**
     * Declares that columns are no secret, though they are generated from a masked column, refer to
     * one, or took the place of one. It lifts no mask.
     */
    public TransformBuilder reveal(String tables, String... columns) {
        return add(Kind.REVEAL, tables, ColumnGlob.list(columns), null);
    }

    /**
     * Maps the columns' values, as in {@code mapValue("shop.orders", "cents", Long.class,
     * "DECIMAL(12,2)", cents -> BigDecimal.valueOf(cents, 2))}.
     *
     * @param from the class the mapper takes: any that a POJO's field for the column could have
     * @param newType the column's MySQL type afterwards
     */
    public <T> TransformBuilder mapValue(
            String tables, String columns, Class<T> from, String newType, ValueMapper<T> mapper) {
        Mapping<T> mapping = Mapping.of(from, newType, cleaned(mapper));
        return add(Kind.MAP_VALUE, tables, ColumnGlob.list(columns), mapping);
    }

    /** Replaces codes with their labels, comparing as text. A code with no label is a failure. */
    public TransformBuilder mapLabels(String tables, String columns, Map<?, String> labels) {
        Map<String, String> byText = new HashMap<>();
        labels.forEach((code, label) -> byText.put(code.toString(), requireNonNull(label)));
        checkArgument(!byText.isEmpty(), "Give at least one label for %s", columns);
        int longest = byText.values().stream().mapToInt(String::length).max().orElseThrow();
        return mapValue(
                tables,
                columns,
                String.class,
                "VARCHAR(" + Math.max(longest, 255) + ")",
                code -> {
                    if (!byText.containsKey(code)) {
                        throw new DoesNotFit("The value has no label: add one to mapLabels.");
                    }
                    return byText.get(code);
                });
    }

    /**
     * Like {@link #mapValue}, for every column of a type that no other mapping names.
     *
     * @param type a name such as {@code DATETIME}, or a whole type such as {@code TINYINT(1)}
     */
    public <T> TransformBuilder mapType(
            String type, Class<T> from, String newType, ValueMapper<T> mapper) {
        String tight = type.strip().replaceAll("\\s*([(,])\\s*|\\s+(?=\\))", "$1");
        String known =
                tight.replaceFirst("(?i)^bool(ean)?$", "tinyint(1)")
                        .replaceFirst("(?i)^integer", "int");
        Mapping<T> mapping = Mapping.of(from, newType, cleaned(mapper));
        return add(Kind.MAP_TYPE, "*.*", ColumnGlob.list("`" + known + "`"), mapping);
    }

    /** Gives a column another name, which {@link #columnCase} leaves alone. */
    public TransformBuilder renameColumn(String tables, String from, String to) {
        return add(Kind.RENAME_COLUMN, tables, ColumnGlob.list(from), name(to));
    }

    /** Respells every column's name. */
    public TransformBuilder columnCase(NameCase value) {
        columnCase = once("columnCase", columnCase, value);
        return this;
    }

    /**
     * Renames or merges tables. In the target, {@code *} stands for the source's name of the same
     * part, and {@code {database}} and {@code {table}} for either part: {@code dw.*}, {@code
     * dw.{database}_{table}}, {@code dw.orders}. Where several tables can share a target, each
     * change names its source in {@code shard()}.
     */
    public TransformBuilder route(String tables, String target) {
        return add(Kind.ROUTE, tables, TableTemplate.of(target));
    }

    /** Respells every table's name, after routing. Database names stay as they are. */
    public TransformBuilder tableCase(NameCase value) {
        tableCase = once("tableCase", tableCase, value);
        return this;
    }

    /** Puts a prefix before every table's name, after routing and respelling. */
    public TransformBuilder tablePrefix(String prefix) {
        tablePrefix = once("tablePrefix", tablePrefix, name(prefix));
        return this;
    }

    /** Adds a JSON column that lists, in an update's after image, the columns that changed. */
    public TransformBuilder addChangedColumns(String column) {
        changedColumns = once("addChangedColumns", changedColumns, name(column));
        return this;
    }

    /** Adds a column that holds the source's {@code database.table}. */
    public TransformBuilder addSourceTable(String column) {
        sourceTable = once("addSourceTable", sourceTable, name(column));
        return this;
    }

    /**
     * Lets a restored job go on though its rules for these tables have changed. Rows that were sent
     * before stay as they are. Remove this once the job has taken a checkpoint.
     */
    public TransformBuilder allowChangedRules(String... tables) {
        return add(Kind.ALLOW_CHANGED, String.join(",", tables), null);
    }

    /** The rules so far. */
    public Transforms build() {
        checkState(!operations.isEmpty(), "These rules drop every operation");
        return new Transforms(
                new Rules(
                        List.copyOf(rules),
                        EnumSet.copyOf(operations),
                        dropsNoOps,
                        tableCase,
                        columnCase,
                        tablePrefix == null ? "" : tablePrefix,
                        changedColumns,
                        sourceTable));
    }

    private TransformBuilder add(Kind kind, String tables, @Nullable Serializable argument) {
        rules.add(new Rule(kind, Scope.of(tables), null, argument));
        return this;
    }

    private TransformBuilder add(
            Kind kind, String tables, List<ColumnGlob> columns, @Nullable Serializable argument) {
        Scope scope = Scope.of(tables);
        columns.forEach(column -> rules.add(new Rule(kind, scope, column, argument)));
        return this;
    }

    private static <F> F cleaned(F function) {
        ClosureCleaner.clean(requireNonNull(function), ClosureCleanerLevel.RECURSIVE, true);
        return function;
    }

    private static String name(String text) {
        checkArgument(!text.isBlank(), "A name cannot be blank");
        return text.strip();
    }

    private static <T> T once(String setting, @Nullable T earlier, T value) {
        checkState(earlier == null, "%s is already set to %s", setting, earlier);
        return requireNonNull(value, setting);
    }
}
