package io.cdckit.deserializers.internal;

import io.debezium.util.SchemaNameAdjuster;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names that Debezium gives to tables' schemas. It puts {@code _} for each character that Avro
 * does not allow, and fails on two tables that then look alike, such as any two of two Chinese
 * characters. Flink CDC ignores the setting that would turn this off.
 */
public final class SchemaNames {
    private final Map<String, String> tablesByName = new HashMap<>();

    /** Notes a table, and says so if the connector would take it for an earlier one. */
    public @Nullable String clash(String database, String table) {
        String id = database + "." + table;
        String original = "server." + id;
        String name = SchemaNameAdjuster.validFullname(original);
        String earlier = name.equals(original) ? null : tablesByName.putIfAbsent(name, id);
        return earlier == null || earlier.equals(id)
                ? null
                : "The connector cannot tell %s from %s: in a name it keeps only ASCII letters and digits."
                        .formatted(id, earlier);
    }
}
