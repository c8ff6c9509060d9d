package io.cdckit.ddl;

import com.google.common.primitives.Longs;
import io.cdckit.model.ForeignKey;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How MySQL names foreign keys, and how they follow the tables at both of their ends. */
final class ForeignKeys {
    private ForeignKeys() {}

    /** What the names that MySQL gives to a table's keys start with. */
    static String prefix(TableId table) {
        return table.table() + "_ibfk_";
    }

    /** The highest number among such names. */
    static long lastNumber(TableDefinition table) {
        String prefix = prefix(table.id());
        long last = 0;
        for (ForeignKey key : table.foreignKeys()) {
            String name = key.name();
            Long number =
                    name != null && name.startsWith(prefix)
                            ? Longs.tryParse(name.substring(prefix.length()))
                            : null;
            last = number == null ? last : Math.max(last, number);
        }
        return last;
    }

    /** A table under a new name, which its generated key names and its keys on itself take too. */
    static TableDefinition renamed(TableDefinition table, TableId to) {
        if (table.id().equals(to)) {
            return table;
        }
        String prefix = prefix(table.id());
        List<ForeignKey> keys = new ArrayList<>();
        for (ForeignKey key : table.foreignKeys()) {
            String name = key.name();
            if (name != null && name.startsWith(prefix)) {
                name = prefix(to) + name.substring(prefix.length());
            }
            TableId parent = key.parent().equals(table.id()) ? to : key.parent();
            keys.add(
                    withParent(withColumns(key, name, key.columns()), parent, key.parentColumns()));
        }
        return table.toBuilder().id(to).foreignKeys(keys).build();
    }

    /**
     * A key with its parent's columns as the parent spells them. Naming none means its primary key.
     */
    static ForeignKey spelledAs(TableDefinition parent, ForeignKey key) {
        List<String> columns =
                key.parentColumns().isEmpty() ? parent.primaryKey() : key.parentColumns();
        return withParent(
                key,
                parent.id(),
                columns.stream()
                        .map(
                                name ->
                                        parent.indexOf(name) < 0
                                                ? name
                                                : parent.columns().get(parent.indexOf(name)).name())
                        .toList());
    }

    static ForeignKey withColumns(ForeignKey key, @Nullable String name, List<String> columns) {
        return new ForeignKey(
                name, columns, key.parent(), key.parentColumns(), key.onDelete(), key.onUpdate());
    }

    static ForeignKey withParent(ForeignKey key, TableId parent, List<String> columns) {
        return new ForeignKey(
                key.name(), key.columns(), parent, columns, key.onDelete(), key.onUpdate());
    }
}
