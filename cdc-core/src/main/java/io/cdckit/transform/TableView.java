package io.cdckit.transform;

import io.cdckit.connect.SetupException;
import io.cdckit.ddl.MySqlText;
import io.cdckit.format.internal.JavaValues.Converter;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.format.internal.ValueText;
import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import io.cdckit.transform.Rule.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rules make of one source table's columns, keys and definitions. Each answer needs only a
 * name or a column, because a schema change may come without definitions.
 *
 * @param maps false to leave values as they are unless they are masked
 */
record TableView(Rules rules, Lineage lineage, TableId table, boolean maps) {

    private static final Pattern WORD =
            Pattern.compile(MySqlSyntax.QUOTED_NAME + "|[\\p{L}\\p{N}_$]++");

    private Stream<Rule> covering(Kind kind, String column) {
        return rules.of(kind).filter(rule -> lineage.covers(rule, table, column));
    }

    /** Whether any rule could change a column, so that SQL expressions on them no longer hold. */
    boolean touchesColumns() {
        return rules.columnCase() != null
                || rules.all().stream()
                        .anyMatch(
                                rule ->
                                        rule.columns() != null
                                                && rule.kind() != Kind.REVEAL
                                                && lineage.covers(rule, table));
    }

    boolean shows(String column) {
        boolean listed = rules.of(Kind.KEEP_COLUMNS).anyMatch(rule -> lineage.covers(rule, table));
        return covering(Kind.DROP_COLUMNS, column).findAny().isEmpty()
                && (!listed || covering(Kind.KEEP_COLUMNS, column).findAny().isPresent());
    }

    String name(String column) {
        return rules.columnName(table, column);
    }

    List<String> names(List<String> columns) {
        return columns.stream().map(this::name).toList();
    }

    Optional<Mask> mask(String column) {
        return covering(Kind.MASK, column).findFirst().map(rule -> rule.argument(Mask.class));
    }

    /** Whether values are masked, or mapped by a rule that names the column. */
    boolean rewrites(String column) {
        return mask(column).isPresent() || covering(Kind.MAP_VALUE, column).findAny().isPresent();
    }

    static boolean isForType(Rule rule, ColumnType type) {
        ColumnGlob glob = Objects.requireNonNull(rule.columns());
        return glob.matches(type.name().name()) || glob.matches(MySqlText.type(type));
    }

    private Optional<Rule> mapping(Column column) {
        return Stream.concat(
                        covering(Kind.MAP_VALUE, column.name()),
                        rules.of(Kind.MAP_TYPE).filter(rule -> isForType(rule, column.type())))
                .filter(rule -> maps)
                .findFirst();
    }

    private ColumnType mappedType(Column column) {
        return mapping(column)
                .map(rule -> rule.argument(Mapping.class).type())
                .orElse(column.type());
    }

    /** What is done to the column's values, or null for nothing. A mask comes last. */
    @Nullable Converter converter(Column column) {
        Converter mask = mask(column.name()).map(m -> m.converter(mappedType(column))).orElse(null);
        Rule rule = mapping(column).orElse(null);
        if (rule == null) {
            return mask;
        }
        Converter map;
        try {
            map = rule.argument(Mapping.class).converter(column.type());
        } catch (DoesNotFit e) {
            throw new SetupException(
                    "Rule %s cannot take column '%s' of %s. %s"
                            .formatted(rule, column.name(), table, e.getMessage()));
        }
        if (mask == null) {
            return map;
        }
        return value -> {
            Object mapped = map.convert(value);
            return mapped == null ? null : mask.convert(mapped);
        };
    }

    /** A column that {@link #shows} downstream. */
    Column column(Column column, boolean key) {
        Converter converter = converter(column);
        if (converter != null) {
            ColumnType type = mask(column.name()).map(Mask::type).orElse(mappedType(column));
            boolean nullable = !key && (column.nullable() || mapping(column).isPresent());
            return Column.of(name(column.name()), type, nullable)
                    .withInvisible(column.invisible())
                    .withDefault(convertDefault(column, converter, type));
        }
        Column renamed = column.withName(name(column.name()));
        if (!touchesColumns()) {
            return renamed;
        }
        return (column.generatedAs() == null ? renamed : renamed.withoutAutomaticValues())
                .withDefault(withoutExpression(column.defaultValue()));
    }

    static @Nullable ColumnDefault withoutExpression(@Nullable ColumnDefault value) {
        return value == null || value.kind() == ColumnDefault.Kind.EXPRESSION ? null : value;
    }

    /** A default is a value like any other: rows that predate the column hold it. */
    private static @Nullable ColumnDefault convertDefault(
            Column column, Converter converter, ColumnType type) {
        Object value;
        try {
            Object literal = ModelValues.defaultOf(column);
            value = literal == null ? null : converter.convert(literal);
        } catch (RuntimeException e) {
            // No row need ever hold the default. One that does fails in its own right.
            return null;
        }
        if (value == null || type.kind() == ValueKind.GEOMETRY) {
            return null;
        } else if (value instanceof byte[] bytes) {
            return new ColumnDefault(ColumnDefault.Kind.HEX, HexFormat.of().formatHex(bytes));
        }
        boolean number = value instanceof Number || value instanceof Boolean;
        boolean zoned = value instanceof Instant;
        return new ColumnDefault(
                number ? ColumnDefault.Kind.NUMBER : ColumnDefault.Kind.TEXT,
                ValueText.of(value, type) + (zoned ? "+00:00" : ""));
    }

    /** The index downstream, or null if it is on something that is dropped or rewritten. */
    @Nullable Index index(Index index, @Nullable TableDefinition definition) {
        if (!touchesColumns()) {
            return index;
        }
        List<Index.Part> parts = new ArrayList<>();
        for (Index.Part part : index.parts()) {
            String column = part.column();
            if (column == null || !shows(column) || rewrites(column, definition)) {
                return null;
            }
            parts.add(part.withColumn(name(column)));
        }
        return index.withParts(parts);
    }

    private boolean rewrites(String column, @Nullable TableDefinition definition) {
        int index = definition == null ? -1 : definition.indexOf(column);
        return definition == null || index < 0
                ? rewrites(column)
                : converter(definition.columns().get(index)) != null;
    }

    /** The foreign key downstream, or null if its two sides no longer hold equal values. */
    @Nullable ForeignKey foreignKey(ForeignKey key) {
        TableView parent = new TableView(rules, lineage, key.parent(), maps);
        boolean holds = key.columns().stream().allMatch(this::shows);
        for (int i = 0; i < key.parentColumns().size(); i++) {
            String own = key.columns().get(i);
            String theirs = key.parentColumns().get(i);
            if (parent.mask(theirs).isPresent()) {
                requireDecided(own, "refers to", key.parent() + "." + theirs);
            }
            boolean hashed =
                    mask(own).filter(Mask::isHash).isPresent()
                            && parent.mask(theirs).filter(Mask::isHash).isPresent();
            holds &=
                    parent.shows(theirs) && (hashed || !(rewrites(own) || parent.rewrites(theirs)));
        }
        if (!holds) {
            return null;
        }
        return new ForeignKey(
                key.name(),
                names(key.columns()),
                rules.merges(key.parent()) ? key.parent() : rules.target(key.parent()),
                parent.names(key.parentColumns()),
                key.onDelete(),
                key.onUpdate());
    }

    private void requireDecided(String column, String relation, String secret) {
        if (shows(column) && !lineage.isDecided(table, column)) {
            throw new SetupException(
                    "Column '%s' of %s %s %s, which is masked. Name it in mask, dropColumns or reveal."
                            .formatted(column, table, relation, secret));
        }
    }

    /** Refuses a generated column that would show what a mask hides. */
    void checkGenerated(Column column) {
        String expression = column.generatedAs();
        if (expression == null) {
            return;
        }
        WORD.matcher(expression)
                .results()
                .map(word -> MySqlSyntax.unquote(word.group()))
                .filter(word -> mask(word).isPresent())
                .forEach(word -> requireDecided(column.name(), "is generated from", word));
    }

    /** The primary key downstream. Refuses one that would no longer tell rows apart. */
    List<String> key(List<String> columns) {
        for (String column : columns) {
            if (!shows(column) || mask(column).filter(mask -> !mask.isHash()).isPresent()) {
                throw new SetupException(
                        ("Column '%s' is in the primary key of %s, so rows would collide without"
                                        + " it. Keep it, or hide it with Mask.hash.")
                                .formatted(column, table));
            }
        }
        return names(columns);
    }

    List<Integer> keyPrefixes(
            List<String> key, List<Integer> prefixes, @Nullable TableDefinition definition) {
        List<Integer> kept = new ArrayList<>();
        for (int i = 0; i < prefixes.size(); i++) {
            kept.add(rewrites(key.get(i), definition) ? 0 : prefixes.get(i));
        }
        return kept;
    }

    /** The definition downstream. */
    TableDefinition definition(TableDefinition source) {
        List<Column> columns = new ArrayList<>();
        for (Column column : source.columns()) {
            checkGenerated(column);
            if (shows(column.name())) {
                columns.add(column(column, source.primaryKey().contains(column.name())));
            }
        }
        if (rules.sourceTable() != null) {
            ColumnType text = ColumnType.of(MySqlType.VARCHAR, 129, ColumnType.UNSPECIFIED);
            columns.add(Column.of(rules.sourceTable(), text.withCharset("utf8mb4", null), true));
        }
        if (rules.changedColumns() != null) {
            columns.add(Column.of(rules.changedColumns(), ColumnType.of(MySqlType.JSON), true));
        }
        return source.toBuilder()
                .id(rules.target(table))
                .columns(columns)
                .primaryKey(key(source.primaryKey()))
                .keyPrefixes(keyPrefixes(source.primaryKey(), source.keyPrefixes(), source))
                .indexes(present(source.indexes().stream().map(index -> index(index, source))))
                .foreignKeys(present(source.foreignKeys().stream().map(this::foreignKey)))
                .partitioning(touchesColumns() ? null : source.partitioning())
                .build();
    }

    private static <T> List<T> present(Stream<@Nullable T> items) {
        return items.filter(Objects::nonNull).toList();
    }
}
