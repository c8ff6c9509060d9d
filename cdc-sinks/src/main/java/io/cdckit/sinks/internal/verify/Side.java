package io.cdckit.sinks.internal.verify;

import io.cdckit.model.RowImage;
import io.cdckit.sinks.internal.jdbc.Session;
import io.cdckit.sinks.internal.table.Binding;
import io.cdckit.sinks.internal.table.Field;
import io.cdckit.sinks.internal.table.Rows;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table on one of the two servers. Each read is a transaction of its own.
 *
 * @param condition which of the table's rows count
 */
record Side(Session session, Rows rows, Binding binding, String condition) {

    /**
     * Only those of the rows that have a key after the first, up to the second. Null is no bound.
     */
    Side between(List<String> key, @Nullable RowImage after, @Nullable RowImage upTo)
            throws SQLException {
        List<Field> fields = binding.fields(key);
        return new Side(
                session,
                rows,
                binding,
                condition
                        + (after == null ? "" : " AND " + rows.after(fields, after))
                        + (upTo == null ? "" : " AND NOT " + rows.after(fields, upTo)));
    }

    /** The number of rows, and a sum of the hashes of these columns. */
    List<Long> digest(List<String> columns) throws SQLException {
        List<Long> digest = rows.digest(binding, binding.fields(columns), condition);
        session.commit();
        return digest;
    }

    /** Reads columns as printed. The rest is a further condition, and any order and limit. */
    void read(List<String> columns, String rest, Consumer<@Nullable Object[]> visitor)
            throws SQLException {
        rows.scan(
                binding,
                binding.fields(columns),
                condition + " AND " + rest,
                printed -> {
                    visitor.accept(printed);
                    return true;
                });
        session.commit();
    }

    /**
     * Reads the rows that have the keys of these, and perhaps others. The key comes first in a row.
     */
    void lookUp(
            List<String> columns,
            List<String> key,
            List<RowImage> keys,
            boolean sorted,
            Consumer<@Nullable Object[]> visitor)
            throws SQLException {
        List<Field> fields = binding.fields(key);
        List<Field> asKeys =
                IntStream.range(0, key.size())
                        .mapToObj(
                                i ->
                                        new Field(
                                                i,
                                                fields.get(i).type(),
                                                fields.get(i).column(),
                                                fields.get(i).sql()))
                        .toList();
        for (String where : sorted ? rows.around(asKeys, keys) : rows.among(asKeys, keys)) {
            read(columns, where, visitor);
        }
    }
}
