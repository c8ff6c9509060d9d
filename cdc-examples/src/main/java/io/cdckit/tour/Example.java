package io.cdckit.tour;

import io.cdckit.connect.SetupException;
import io.cdckit.internal.NearMatch;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * The examples. Those with large dependencies have a module of their own, {@code cdc-examples-} and
 * the first word of the name, which {@code ./cdc} builds only for them.
 */
public enum Example {
    ORDER_WINDOWS("", "OrderWindows", "Order windows in event time and in processing time"),
    CHAT_LISTENER("", "ChatListener", "Chat messages as Debezium JSON, with Flink's Web UI"),
    SPRING("spring", "ChatApplication", "That listener inside a Spring Boot jar"),
    AUDIT_TRAIL("", "AuditTrail", "Who changed what on orders, with a masked phone number"),
    RECONCILIATION("", "Reconciliation", "Two sources joined: orders against payments"),
    MERGE_SHARDS("", "MergeShards", "Shards of unequal shape in one PostgreSQL table"),
    SQL("sql", "ShardSales", "Flink SQL alone: mysql-cdc, aggregated into JDBC"),
    SQL_HYBRID("sql", "CustomerSpending", "A transformed stream as tables, then SQL"),
    KAFKA("kafka", "KafkaRelay", "To Kafka exactly once, and from there into a replica");

    private final String module;
    private final String type;
    private final String summary;

    Example(String module, String type, String summary) {
        this.module = module;
        this.type = type;
        this.summary = summary;
    }

    /** The example with this name, in any letter case. */
    public static Example named(String name) {
        String wanted = name.strip().toLowerCase(Locale.ROOT).replaceAll("[_ ]", "-");
        List<String> names = Arrays.stream(values()).map(Example::toString).toList();
        if (!names.contains(wanted)) {
            throw new SetupException(
                    "There is no example '%s'. %s".formatted(name, NearMatch.hint(wanted, names)));
        }
        return values()[names.indexOf(wanted)];
    }

    /** What it shows, in a line. */
    public String summary() {
        return summary;
    }

    /** The file to copy, from the root of the project. */
    public String file() {
        return module.isEmpty()
                ? "cdc-examples/src/main/java/io/cdckit/examples/%s.java".formatted(type)
                : "cdc-examples-%s/src/main/java/io/cdckit/examples/%s/%s.java"
                        .formatted(module, module, type);
    }

    /** Its tour, which may be in a module that this one cannot name. */
    public Tour tour() throws ReflectiveOperationException {
        boolean here = module.isEmpty() || this == SPRING;
        String name = "io.cdckit.tour." + (here ? "" : module + ".") + type + "Tour";
        try {
            return Class.forName(name)
                    .asSubclass(Tour.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ClassNotFoundException e) {
            throw new SetupException(
                    "This example needs cdc-examples-%s. Run ./cdc example %s"
                            .formatted(module, this),
                    e);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
