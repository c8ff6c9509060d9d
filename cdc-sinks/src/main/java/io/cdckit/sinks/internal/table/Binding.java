package io.cdckit.sinks.internal.table;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.jdbc.BadValue;
import io.cdckit.sinks.internal.jdbc.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How rows of one definition meet one target table. Columns pair up by name. */
public final class Binding {
    private final TableDefinition definition;
    private final TargetTable table;
    private final String sql;
    private final @Nullable Field[] byIndex;

    private final List<Field> written = new ArrayList<>();
    private final List<Field> key = new ArrayList<>();
    private final List<Field> narrower = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private final boolean ordered;

    /** A dialect's statement text for these columns, made on first use. */
    String @Nullable [] statement;

    public Binding(TableDefinition definition, TargetTable table, Dialect dialect) {
        this.definition = definition;
        this.table = table;
        this.sql = dialect.quote(table.id());
        this.byIndex = new Field[definition.columns().size()];
        for (int i = 0; i < byIndex.length; i++) {
            Column column = definition.columns().get(i);
            TargetColumn match = table.column(column.name());
            if (match == null) {
                missing.add(column.name());
                continue;
            }
            Field field = new Field(i, column.type(), match, dialect.quote(match.name()));
            byIndex[i] = field;

            if (!match.generated()) {
                written.add(field);
                if (match.type() != null && Fit.mayRound(column.type(), match.type())) {
                    narrower.add(field);
                }
            }
        }
        definition.primaryKey().stream()
                .map(name -> byIndex[definition.indexOf(name)])
                .filter(Objects::nonNull)
                .forEach(key::add);
        this.ordered =
                table.linked()
                        || table.indexes().stream()
                                .anyMatch(
                                        index ->
                                                index.unique()
                                                        && !index.isOn(definition.primaryKey()));
    }

    /** Refuses a table that cannot tell rows apart as the source does. */
    public void checkKey() {
        List<String> names = definition.primaryKey();
        if (!names.isEmpty()
                && table.indexes().stream()
                        .noneMatch(index -> index.unique() && index.isOn(names))) {
            throw new SinkException(
                    "The target table %s has no primary or unique key on %s, which is how the"
                            + " source's rows are told apart. Give it that key.",
                    table.id(), names);
        }
        for (Field field : key) {
            ColumnType target = field.column().type();
            String from = field.type().collation();
            String to = target == null ? null : target.collation();
            if (from != null && to != null && to.endsWith("_ci") && !from.endsWith("_ci")) {
                throw new SinkException(
                        "The key column %s.%s is %s in the target and %s in the source, so keys"
                                + " such as 'a' and 'A' would overwrite each other. Give it the"
                                + " source's collation.",
                        table.id(), field.column().name(), to, from);
            }
        }
    }

    /** Rejects a value that the target would round or trim without an error. */
    void check(RowImage row) throws BadValue {
        for (int i = 0; i < narrower.size(); i++) {
            Field field = narrower.get(i);
            Object value = row.get(field.index());
            if (value != null && Fit.rounds(value, Objects.requireNonNull(field.column().type()))) {
                throw new BadValue(
                        "Column '" + field.column().name() + "' would round or trim the value",
                        "22003");
            }
        }
    }

    public TableDefinition definition() {
        return definition;
    }

    public TargetTable table() {
        return table;
    }

    /** The table's quoted name. */
    public String sql() {
        return sql;
    }

    /** The row's columns that the target has, and does not compute. */
    List<Field> written() {
        return written;
    }

    /** The key's columns; none for a keyless table. */
    public List<Field> key() {
        return key;
    }

    /** The row's columns that the target lacks. */
    public List<String> missing() {
        return missing;
    }

    /** The fields of these columns, all of which the target must have. */
    public List<Field> fields(List<String> names) {
        List<Field> found = new ArrayList<>();
        for (String name : names) {
            int index = definition.indexOf(name);
            Field field = index < 0 ? null : byIndex[index];
            if (field == null) {
                throw new SinkException(
                        "The target table %s has no column '%s'. Add it.", table.id(), name);
            }
            found.add(field);
        }
        return found;
    }

    /** Whether the target has constraints or triggers, which must see each change in its turn. */
    public boolean ordered() {
        return ordered;
    }

    /** Whether the target has columns of its own, which deleting and inserting a row would lose. */
    public boolean hasOtherColumns() {
        return table.columns().size() > byIndex.length - missing.size();
    }

    /** The fields' quoted names, with commas. */
    static String names(List<Field> fields) {
        return fields.stream().map(Field::sql).collect(Collectors.joining(", "));
    }
}
