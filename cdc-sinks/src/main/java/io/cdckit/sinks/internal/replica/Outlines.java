package io.cdckit.sinks.internal.replica;

import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.TableDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Definitions as the connector sees them: with no collations, indexes or expressions. */
final class Outlines {
    private Outlines() {}

    /**
     * An outline, with all that an earlier definition of the table knew and it does not contradict.
     */
    static TableDefinition completed(TableDefinition outline, TableDefinition known) {
        List<Column> columns =
                outline.columns().stream().map(column -> completed(column, known)).toList();
        return known.toBuilder()
                .columns(columns)
                .primaryKey(outline.primaryKey())
                .keyPrefixes(
                        outline.primaryKey().equals(known.primaryKey())
                                ? known.keyPrefixes()
                                : List.of())
                .indexes(
                        known.indexes().stream()
                                .filter(
                                        index ->
                                                has(
                                                        outline,
                                                        index.parts().stream()
                                                                .map(part -> part.column())))
                                .toList())
                .foreignKeys(
                        known.foreignKeys().stream()
                                .filter(key -> has(outline, key.columns().stream()))
                                .toList())
                .build();
    }

    private static boolean has(TableDefinition table, Stream<@Nullable String> columns) {
        return columns.allMatch(name -> name == null || table.indexOf(name) >= 0);
    }

    private static Column completed(Column column, TableDefinition known) {
        int index = known.indexOf(column.name());
        if (index < 0) {
            return column;
        }
        Column was = known.columns().get(index);
        ColumnType type = column.type();
        boolean sameCharset =
                was.type().charset() != null
                        && type.kind() == was.type().kind()
                        && (type.charset() == null || type.charset().equals(was.type().charset()));
        return was.withName(column.name())
                .withType(
                        sameCharset
                                ? type.withCharset(was.type().charset(), was.type().collation())
                                : type)
                .withNullable(column.nullable())
                .withDefault(
                        type.name() == was.type().name()
                                ? was.defaultValue()
                                : column.defaultValue());
    }
}
