package io.cdckit.source.internal.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.cdckit.ddl.MySqlText;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.RowImage;
import io.cdckit.model.RowKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.ValueKind;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.transform.HiddenColumns;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The leading columns of a primary key by which a table is cut into chunks, and their order. The
 * order is always the server's: only integers and bytes are compared in Java.
 *
 * <p>Bounds go into checkpoints, so they end before the first column that a transform hides. All
 * bounds of one copy have the same number of columns.
 */
public final class ChunkKey {
    private static final int COMPARISONS_PER_QUERY = 500;

    private final TableDefinition definition;
    private final List<Column> columns;
    private final boolean orderedInJava;

    public ChunkKey(TableDefinition definition) {
        this.definition = definition;
        // Cascades within a table cannot be followed while part of it is missing.
        boolean cascadesIntoItself =
                definition.foreignKeys().stream()
                        .anyMatch(
                                key -> key.parent().equals(definition.id()) && Cascades.acts(key));
        this.columns =
                definition.primaryKey().stream()
                        .limit(wholeColumns(definition))
                        .map(name -> definition.columns().get(definition.require(name)))
                        .takeWhile(column -> !cascadesIntoItself && hasRanges(column.type()))
                        .toList();
        this.orderedInJava =
                columns.stream()
                        .map(Column::type)
                        .allMatch(
                                type -> TextValues.isWhole(type) || type.kind() == ValueKind.BYTES);
    }

    /** The key does not order a column of which it holds only a prefix. */
    private static long wholeColumns(TableDefinition table) {
        List<Integer> prefixes = table.keyPrefixes();
        return prefixes.isEmpty()
                ? Long.MAX_VALUE
                : prefixes.stream().takeWhile(prefix -> prefix == 0).count();
    }

    private static boolean hasRanges(ColumnType type) {
        return type.name() != MySqlType.SET && type.kind() != ValueKind.GEOMETRY;
    }

    /** Whether bounds that were found under this key have the same order under the other. */
    public boolean ordersLike(ChunkKey other) {
        return Lists.transform(columns, Column::type)
                .equals(Lists.transform(other.columns, Column::type));
    }

    /** The last key of a range's first chunk. That is the range's own end if it is small enough. */
    public @Nullable RowKey endOfChunk(
            SourceServer server,
            @Nullable RowKey after,
            @Nullable RowKey upTo,
            int rows,
            HiddenColumns hidden)
            throws SQLException {
        List<String> secret = hidden.in(definition);
        List<Column> open =
                columns.stream().takeWhile(column -> !secret.contains(column.name())).toList();
        if (open.isEmpty()
                || Stream.of(after, upTo)
                        .anyMatch(bound -> bound != null && bound.values().size() != open.size())) {
            return upTo;
        }
        try {
            RowKey found = keyAt(server, open, after, upTo, rows);
            return found != null ? found : upTo;
        } catch (SQLException | RuntimeException e) {
            if (server.connection().isClosed()
                    || ChunkReader.sameRows(definition, server.definition(definition.id()))) {
                throw e;
            }
            return upTo; // The table has changed, which the chunk's reader will find too.
        }
    }

    private @Nullable RowKey keyAt(
            SourceServer server,
            List<Column> open,
            @Nullable RowKey after,
            @Nullable RowKey upTo,
            int rows)
            throws SQLException {
        String sql =
                select(open, after, upTo)
                        + open.stream()
                                .map(column -> MySqlText.name(column.name()))
                                .collect(joining(", ", " ORDER BY ", " LIMIT 1 OFFSET "))
                        + (rows - 1);
        List<RowKey> found =
                server.query(
                        sql,
                        result -> {
                            Object[] values = new Object[open.size()];
                            for (int i = 0; i < values.length; i++) {
                                byte[] text = result.getBytes(i + 1);
                                values[i] =
                                        TextValues.parser(columns.get(i).type())
                                                .parse(text, 0, text.length);
                            }
                            return RowKey.of(definition.id(), values);
                        });
        // Text that has no Unicode form comes back as other text, which may not lie ahead.
        return found.isEmpty() || (after != null && locate(server, found, List.of(after))[0] == 0)
                ? null
                : found.get(0);
    }

    /** The query for these columns of the rows in a range. */
    String select(List<Column> selected, @Nullable RowKey after, @Nullable RowKey upTo) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (after != null) {
            where.add(condition(after, 0, ">", ">"));
        }
        if (upTo != null) {
            where.add(condition(upTo, 0, "<", "<="));
        }
        return selected.stream().map(TextValues::selected).collect(joining(", ", "SELECT ", ""))
                + " FROM "
                + MySqlText.name(definition.id())
                + (columns.isEmpty() ? "" : " FORCE INDEX (PRIMARY)")
                + where;
    }

    /** Written out column by column, since MySQL uses no index to compare rows. */
    private String condition(RowKey bound, int index, String strict, String last) {
        if (index == bound.values().size() - 1) {
            return comparison(bound, index, last);
        }
        return "(%s OR %s AND %s)"
                .formatted(
                        comparison(bound, index, strict),
                        comparison(bound, index, "="),
                        condition(bound, index + 1, strict, last));
    }

    private String comparison(RowKey bound, int index, String operator) {
        Column column = columns.get(index);
        String name = MySqlText.name(column.name());
        String literal = literal(bound, index);
        if (column.type().name() != MySqlType.ENUM || operator.equals("=")) {
            return name + " " + operator + " " + literal;
        }
        // An index serves an ENUM only value by value.
        int at = Integer.parseInt(literal);
        IntStream values =
                operator.equals(">")
                        ? IntStream.rangeClosed(at + 1, column.type().labels().size())
                        : IntStream.range(0, operator.equals("<") ? at : at + 1);
        String list = values.mapToObj(Integer::toString).collect(joining(", "));
        return list.isEmpty() ? "FALSE" : name + " IN (" + list + ")";
    }

    /** SQL for a value, which compares with its like as the column's values do. */
    private String literal(RowKey key, int index) {
        ColumnType type = columns.get(index).type();
        Object value = requireNonNull(key.values().get(index));
        if (type.name() == MySqlType.ENUM) {
            return Integer.toString(type.labels().indexOf(value) + 1);
        }
        return switch (type.kind()) {
            case BOOLEAN -> value.toString();
            case BYTES -> hex((byte[]) value);
            case TEXT ->
                    "CONVERT(_utf8mb4 %s USING %s)%s"
                            .formatted(
                                    hex(((String) value).getBytes(UTF_8)),
                                    type.charset(),
                                    type.collation() == null ? "" : " COLLATE " + type.collation());
            case FLOAT, DOUBLE -> {
                String text = Double.toString(((Number) value).doubleValue());
                yield text.contains("E") ? text : text + "E0";
            }
            case TIME -> "TIME '" + ValueText.of(value, type) + "'";
            case DATE, DATETIME, TIMESTAMP -> "'" + ValueText.of(value, type) + "'";
            case DECIMAL -> ValueText.of(value, type);
            default -> value.toString();
        };
    }

    private static String hex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    /** For each row, how many of these rising bounds lie below its key. */
    public int[] locateRows(SourceServer server, List<RowImage> rows, List<RowKey> bounds)
            throws SQLException {
        return locate(server, Lists.transform(rows, RowImage::key), bounds);
    }

    private int[] locate(SourceServer server, List<RowKey> keys, List<RowKey> bounds)
            throws SQLException {
        if (orderedInJava || bounds.isEmpty()) {
            return keys.stream().mapToInt(key -> boundsBelow(key, bounds)).toArray();
        }
        int[] below = new int[keys.size()];
        int width = bounds.get(0).values().size();
        for (List<RowKey> someBounds : Lists.partition(bounds, COMPARISONS_PER_QUERY)) {
            List<String> limits = someBounds.stream().map(bound -> tuple(bound, width)).toList();
            int done = 0;
            for (List<RowKey> some : Lists.partition(keys, COMPARISONS_PER_QUERY / limits.size())) {
                List<String> comparisons = new ArrayList<>();
                for (RowKey key : some) {
                    String tuple = tuple(key, width);
                    limits.forEach(limit -> comparisons.add(tuple + " > " + limit));
                }
                String answers =
                        server.value("SELECT CONCAT(" + String.join(", ", comparisons) + ")");
                for (int i = 0; i < comparisons.size(); i++) {
                    below[done + i / limits.size()] += answers.charAt(i) - '0';
                }
                done += some.size();
            }
        }
        return below;
    }

    private String tuple(RowKey key, int width) {
        return IntStream.range(0, width)
                .mapToObj(index -> literal(key, index))
                .collect(joining(", ", "(", ")"));
    }

    private static int boundsBelow(RowKey key, List<RowKey> bounds) {
        int found = Collections.binarySearch(bounds, key, ChunkKey::compare);
        return found >= 0 ? found : -found - 1;
    }

    private static int compare(RowKey left, RowKey right) {
        int width = Math.min(left.values().size(), right.values().size());
        int order = 0;
        for (int i = 0; order == 0 && i < width; i++) {
            Object a = requireNonNull(left.values().get(i));
            Object b = requireNonNull(right.values().get(i));
            if (a instanceof Long x && b instanceof Long y) {
                order = x.compareTo(y);
            } else if (a instanceof byte[] x) {
                order = Arrays.compareUnsigned(x, (byte[]) b);
            } else {
                order = new BigInteger(a.toString()).compareTo(new BigInteger(b.toString()));
            }
        }
        return order;
    }
}
