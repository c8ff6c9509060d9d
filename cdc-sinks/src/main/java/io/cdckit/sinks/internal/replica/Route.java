package io.cdckit.sinks.internal.replica;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.TablePattern;
import io.cdckit.model.TableId;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where some tables go. In the two names, {@code *} stands for that part of the source's name. */
public record Route(TablePattern tables, String database, String table, boolean merges)
        implements Serializable {
    private static final Pattern NAME = Pattern.compile("(?:(`[^`]+`|[^.`]+)\\.)?(`[^`]+`|[^`]+)");

    /** A route into {@code database.table}, or into {@code table} of the usual database. */
    public static Route of(String tables, String into, boolean merges) {
        Matcher name = NAME.matcher(into.strip());
        checkArgument(
                name.matches() && !name.group(2).startsWith(".") && !name.group(2).endsWith("."),
                "'%s' names no table: write database.table, or database.* to keep the tables' names",
                into);
        return new Route(
                TablePattern.of(tables),
                name.group(1) == null ? "" : bare(name.group(1)),
                bare(name.group(2)),
                merges);
    }

    private static String bare(String name) {
        return name.strip().replace("`", "");
    }

    TableId apply(TableId source, String usualDatabase) {
        return new TableId(
                database.isEmpty() ? usualDatabase : database.replace("*", source.database()),
                table.replace("*", source.table()));
    }
}
