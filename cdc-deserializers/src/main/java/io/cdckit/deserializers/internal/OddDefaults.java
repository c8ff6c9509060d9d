package io.cdckit.deserializers.internal;

import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.connect.SetupException;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.debezium.connector.mysql.MySqlDefaultValueConverter;
import io.debezium.connector.mysql.MySqlValueConverters;
import io.debezium.relational.Column;
import io.debezium.relational.Table;
import org.jspecify.annotations.Nullable;

/**
 * Respells the defaults that Debezium cannot read as they were typed, such as {@code '0000-00-00
 * 0:0:0'}. It would fail on them with no word of the table or the column.
 */
final class OddDefaults {
    private final MySqlDefaultValueConverter debezium;

    OddDefaults(MySqlValueConverters converters) {
        debezium = new MySqlDefaultValueConverter(converters);
    }

    /**
     * The table with each such default as MySQL stores it.
     *
     * @throws SetupException if Debezium cannot read that either
     */
    Table respelled(Table table) {
        Table result = table;
        for (Column column : table.columns()) {
            String typed = column.defaultValueExpression().orElse(null);
            if (typed == null || isReadable(column, typed)) {
                continue;
            }
            String stored = stored(column, typed);
            if (stored == null || !isReadable(column, stored)) {
                throw new SetupException(
                        "Flink CDC cannot read the default of column '%s' of %s. Read this table with MySqlCdc, or change the default and start the job again with no state."
                                .formatted(ColumnNames.inMySql(column.name()), table.id()));
            }
            Column respelled = column.edit().defaultValueExpression(stored).create();
            result = result.edit().updateColumn(respelled).create();
        }
        return result;
    }

    private boolean isReadable(Column column, String value) {
        try {
            debezium.parseDefaultValue(column, value);
            return true;
        } catch (RuntimeException e) {
            return false;
        }
    }

    private static @Nullable String stored(Column column, String typed) {
        ColumnType type =
                DeclaredTypes.of(
                        column.typeName(), column.length(), column.scale().orElse(UNSPECIFIED));
        if (type == null) {
            return null;
        }
        String sql =
                "CREATE TABLE t (c %s DEFAULT %s)"
                        .formatted(MySqlText.type(type), MySqlText.literal(typed));
        ColumnDefault value =
                Definitions.parse(sql, DdlSession.of("any")).columns().get(0).defaultValue();
        // Debezium's text does not say whether bits and bytes were quoted.
        return value == null || value.kind() == ColumnDefault.Kind.HEX ? null : value.text();
    }
}
