package io.cdckit.sinks.internal.replica;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.internal.PerDefinition;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.sinks.SchemaChanges;
import io.cdckit.sinks.SinkException;
import io.cdckit.sinks.internal.table.AlterPlan;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a source table and its rows look like in the target: with the shard's name where tables are
 * merged, and a flag where deletes are soft. Past this point a row is just a row.
 */
public final class Shape {
    private static final List<String> SHARD = List.of("_source_database", "_source_table");
    private static final ColumnType NAME =
            ColumnType.of(MySqlType.VARCHAR, 64, UNSPECIFIED).withCharset("utf8mb4", "utf8mb4_bin");
    private static final int KEY_LENGTH = 255;

    private final Member member;
    private final Layout layout;
    private final List<Column> added = new ArrayList<>();
    private final PerDefinition<TableDefinition> extended = new PerDefinition<>(this::extend);

    public Shape(Member member, Layout layout) {
        this.member = member;
        this.layout = layout;
        if (member.merged()) {
            SHARD.forEach(name -> added.add(Column.of(name, NAME, false)));
        }
        String flag = layout.deletedColumn();
        if (flag != null) {
            added.add(Column.of(flag, ColumnType.of(MySqlType.BIT, 1, UNSPECIFIED), false));
        }
    }

    /** Whether the target table is kept equal in shape, rather than grown to fit. */
    boolean mirrors() {
        return !member.merged()
                && (layout.policy() == SchemaChanges.FOLLOW
                        || layout.policy() == SchemaChanges.FAIL);
    }

    boolean deletesSoftly() {
        return layout.deletedColumn() != null;
    }

    /** The definition of the rows that {@link #row} makes. */
    public TableDefinition rows(TableDefinition source) {
        return added.isEmpty() ? source : extended.get(source);
    }

    private TableDefinition extend(TableDefinition source) {
        for (Column column : added) {
            if (source.indexOf(column.name()) >= 0) {
                throw new SinkException(
                        "The sink adds the column '%s' to %s, which has one of that name already. Rename one of them.",
                        column.name(), member);
            }
        }
        TableDefinition.Builder builder =
                source.toBuilder()
                        .columns(Stream.concat(source.columns().stream(), added.stream()).toList());
        if (member.merged() && !source.primaryKey().isEmpty()) {
            builder.primaryKey(Stream.concat(SHARD.stream(), source.primaryKey().stream()).toList())
                    .keyPrefixes(
                            Stream.concat(Stream.of(0, 0), source.keyPrefixes().stream()).toList());
        }
        return builder.build();
    }

    /** A source row as the target gets it. */
    RowImage row(RowImage source, boolean deleted) {
        if (added.isEmpty()) {
            return source;
        }
        int size = source.size();
        @Nullable Object[] values = new Object[size + added.size()];
        for (int i = 0; i < size; i++) {
            values[i] = source.get(i);
        }
        if (member.merged()) {
            values[size] = member.source().database();
            values[size + 1] = member.source().table();
        }
        if (deletesSoftly()) {
            values[values.length - 1] = deleted;
        }
        return RowImage.wrap(rows(source.definition()), values);
    }

    /** A row that has only what the sink adds. */
    RowImage blank(TableDefinition source, boolean deleted) {
        return row(RowImage.wrap(source, new Object[source.columns().size()]), deleted);
    }

    /** The columns that name the shard, if any. */
    List<String> shardColumns() {
        return member.merged() ? SHARD : List.of();
    }

    /** The condition for this member's rows: all of them, or those not marked as deleted. */
    public String condition(Rows rows, Binding binding, TableDefinition source, boolean liveOnly)
            throws SQLException {
        List<String> names = liveOnly ? added.stream().map(Column::name).toList() : shardColumns();
        return names.isEmpty() ? Rows.ALL : rows.equal(binding.fields(names), blank(source, false));
    }

    /** Deletes the member's rows that meet a condition, or marks them as deleted. */
    void delete(Rows rows, Binding binding, TableDefinition source, String condition)
            throws SQLException {
        String where = condition(rows, binding, source, true) + " AND " + condition;
        String flag = layout.deletedColumn();
        if (flag == null) {
            rows.delete(binding, where);
        } else {
            rows.update(
                    binding,
                    rows.assignments(binding.fields(List.of(flag)), blank(source, true)),
                    where);
        }
    }

    /**
     * The table to create. The source enforces constraints, and chunks that were read at different
     * times can break them for a while, so unique indexes become plain ones and foreign keys go.
     */
    TableDefinition table(TableDefinition source) {
        TableDefinition rows = rows(source);
        List<Column> columns = new ArrayList<>();
        Set<String> zoned = computedInAZone(source);
        for (Column column : rows.columns()) {
            boolean key = rows.primaryKey().contains(column.name());
            Column typed =
                    (zoned.contains(column.name()) ? column.withoutAutomaticValues() : column)
                            .withType(complete(column.type(), key));
            if (mirrors() || added.contains(column)) {
                columns.add(typed);
            } else {
                columns.add(AlterPlan.optional(typed).withNullable(!key));
            }
        }
        List<Index> indexes =
                rows.indexes().stream()
                        .filter(
                                index ->
                                        index.kind() == Index.Kind.PLAIN
                                                || index.kind() == Index.Kind.UNIQUE)
                        .filter(
                                index ->
                                        mirrors()
                                                || index.parts().stream()
                                                        .allMatch(part -> part.column() != null))
                        .map(index -> new Index(index.name(), Index.Kind.PLAIN, index.parts()))
                        .toList();
        return rows.toBuilder()
                .id(member.target())
                .columns(columns)
                .indexes(indexes)
                .foreignKeys(List.of())
                .partitioning(mirrors() && !deletesSoftly() ? rows.partitioning() : null)
                .build();
    }

    /**
     * The stored generated columns whose values depend on the time zone of the connection that
     * wrote them. The target takes those as plain values.
     */
    static Set<String> computedInAZone(TableDefinition table) {
        List<String> causes = new ArrayList<>(List.of("unixtime", "unix_timestamp", "convert_tz"));
        table.columns().stream()
                .filter(column -> column.type().name() == MySqlType.TIMESTAMP)
                .forEach(column -> causes.add(column.name()));
        Set<String> zoned = new HashSet<>();
        for (Column column :
                table.columns()) { // an expression names only earlier generated columns
            String expression = column.generatedAs();
            if (expression != null
                    && (causes.contains(column.name())
                            || causes.stream().anyMatch(word -> mentions(expression, word)))) {
                causes.add(column.name());
                if (column.stored()) {
                    zoned.add(column.name());
                }
            }
        }
        return zoned;
    }

    private static boolean mentions(String expression, String word) {
        return Pattern.compile("(?iu)(?<![a-z0-9])" + Pattern.quote(word) + "(?!\\w)")
                .matcher(expression.replace("``", "`"))
                .find();
    }

    /** The widest form of a type whose limits are not known, as in a row that came unannounced. */
    private static ColumnType complete(ColumnType type, boolean key) {
        boolean open = type.length() == UNSPECIFIED;
        return switch (type.name()) {
            case CHAR, VARCHAR -> open ? text(type, key) : type;
            case ENUM, SET -> type.labels().isEmpty() ? text(type, key) : type;
            case BINARY, VARBINARY ->
                    open
                            ? key
                                    ? ColumnType.of(MySqlType.VARBINARY, KEY_LENGTH, UNSPECIFIED)
                                    : ColumnType.of(MySqlType.LONGBLOB)
                            : type;
            case DECIMAL ->
                    open
                            ? ColumnType.of(
                                    MySqlType.DECIMAL,
                                    65,
                                    type.scale() == UNSPECIFIED ? 30 : type.scale())
                            : type;
            case TIME, DATETIME, TIMESTAMP ->
                    type.scale() == UNSPECIFIED ? ColumnType.of(type.name(), UNSPECIFIED, 6) : type;
            default -> type;
        };
    }

    private static ColumnType text(ColumnType type, boolean key) {
        ColumnType wide =
                key
                        ? ColumnType.of(MySqlType.VARCHAR, KEY_LENGTH, UNSPECIFIED)
                        : ColumnType.of(MySqlType.LONGTEXT);
        return type.charset() == null
                ? wide.withCharset("utf8mb4", "utf8mb4_bin")
                : wide.withCharset(type.charset(), type.collation());
    }
}
