package io.cdckit.transform;

import static java.util.Objects.requireNonNull;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Operation;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.transform.Rule.Kind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a chain of rules makes of one table, in words. The words are stored and compared, so they
 * must stay as they are.
 */
record Effect(TableId table, String fate, List<Field> fields) {
    static final String LEFT_OUT = "left out";

    /** A source column. Its type has no labels, which a mask would hide. */
    record Field(String name, String type, String fate) {}

    /** A table before any rule. */
    static Effect none(TableDefinition table) {
        return new Effect(
                table.id(),
                "",
                table.columns().stream()
                        .map(column -> new Field(column.name(), text(column.type()), ""))
                        .toList());
    }

    private static String text(ColumnType type) {
        return type.labels().isEmpty() ? MySqlText.type(type) : type.name().name();
    }

    /** The same table under these rules. The function tells masks and mappings apart. */
    Effect under(List<Transforms> chain, Function<Rule, String> describe) {
        List<TableView> views = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        Set<Operation> dropped = EnumSet.noneOf(Operation.class);
        TableId name = table;
        boolean merged = false;
        long filters = 0;
        for (Transforms step : chain) {
            Rules rules = step.rules();
            if (!rules.keeps(name)) {
                return with(LEFT_OUT, field -> LEFT_OUT);
            }
            TableView view = new TableView(rules, step.lineage(), name, true);
            views.add(view);
            merged |= rules.merges(name);
            filters +=
                    rules.of(Kind.FILTER_ROWS)
                            .filter(rule -> view.lineage().covers(rule, view.table()))
                            .count();
            dropped.addAll(EnumSet.complementOf(EnumSet.copyOf(rules.operations())));
            Stream.of(rules.sourceTable(), rules.changedColumns())
                    .filter(Objects::nonNull)
                    .forEach(added -> notes.add("with the added column '" + added + "'"));
            name = rules.target(name);
        }
        if (filters > 0) {
            notes.add("through " + filters + " row filter(s)");
        }
        if (!dropped.isEmpty()) {
            notes.add("without " + dropped);
        }
        notes.add(0, (merged ? "merged into " : "sent as ") + name);
        return with(String.join(", ", notes), field -> fate(field, views, describe));
    }

    private Effect with(String ofTable, Function<Field, String> ofField) {
        return new Effect(
                table,
                ofTable,
                fields.stream().map(f -> new Field(f.name, f.type, ofField.apply(f))).toList());
    }

    private static String fate(
            Field field, List<TableView> views, Function<Rule, String> describe) {
        List<String> steps = new ArrayList<>();
        String name = field.name;
        String type = field.type;
        for (TableView view : views) {
            if (!view.shows(name)) {
                return LEFT_OUT;
            }
            Rule mapping =
                    Stream.concat(covering(view, Kind.MAP_VALUE, name), forType(view, type))
                            .findFirst()
                            .orElse(null);
            if (mapping != null) {
                steps.add(describe.apply(mapping));
                type = text(mapping.argument(Mapping.class).type());
            }
            Rule mask = covering(view, Kind.MASK, name).findFirst().orElse(null);
            if (mask != null) {
                steps.add(describe.apply(mask));
                type = text(mask.argument(Mask.class).type());
            }
            name = view.name(name);
        }
        if (!name.equals(field.name)) {
            steps.add("renamed to '" + name + "'");
        }
        return steps.isEmpty() ? "sent as it is" : String.join(", ", steps);
    }

    private static Stream<Rule> covering(TableView view, Kind kind, String column) {
        return view.rules()
                .of(kind)
                .filter(rule -> view.lineage().covers(rule, view.table(), column));
    }

    private static Stream<Rule> forType(TableView view, String type) {
        return view.rules()
                .of(Kind.MAP_TYPE)
                .filter(
                        rule ->
                                Stream.of(type, type.replaceFirst("[ (].*", ""))
                                        .anyMatch(requireNonNull(rule.columns())::matches));
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(table.database());
        out.writeUTF(table.table());
        out.writeUTF(fate);
        out.writeInt(fields.size());
        for (Field field : fields) {
            out.writeUTF(field.name);
            out.writeUTF(field.type);
            out.writeUTF(field.fate);
        }
    }

    static Effect read(DataInput in) throws IOException {
        TableId table = new TableId(in.readUTF(), in.readUTF());
        String fate = in.readUTF();
        List<Field> fields = new ArrayList<>();
        for (int i = in.readInt(); i > 0; i--) {
            fields.add(new Field(in.readUTF(), in.readUTF(), in.readUTF()));
        }
        return new Effect(table, fate, fields);
    }
}
