package io.cdckit.deserializers.internal;

import java.util.List;

/** Debezium takes the quotes off a column's name, and leaves the backticks within it doubled. */
public final class ColumnNames {
    private ColumnNames() {}

    /** MySQL's name for a column of Debezium's. */
    public static String inMySql(String name) {
        return name.replace("``", "`");
    }

    /** MySQL's names for columns of Debezium's. */
    public static List<String> inMySql(List<String> names) {
        return names.stream().map(ColumnNames::inMySql).toList();
    }

    /** Debezium's name for a column of MySQL's. */
    static String inDebezium(String name) {
        return name.replace("`", "``");
    }
}
