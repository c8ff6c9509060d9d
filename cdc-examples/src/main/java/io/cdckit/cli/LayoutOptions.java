package io.cdckit.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.sinks.ReplicaSinkBuilder;
import io.cdckit.sinks.SchemaChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a replica puts tables, and in what shape. */
final class LayoutOptions {
    @Option(
            names = "--route",
            paramLabel = "GLOBS=NAME",
            description =
                    "Copies tables under other names, as in 'shop.*=dw.ods_*'. May be repeated.")
    List<String> routes = new ArrayList<>();

    @Option(
            names = "--merge",
            paramLabel = "GLOBS=NAME",
            description =
                    "Copies tables into one, as in 'shop_*.orders_*=dw.orders'. May be repeated, and wins over --route.")
    List<String> merges = new ArrayList<>();

    @Option(
            names = "--soft-delete",
            paramLabel = "COLUMN",
            description = "Keeps deleted rows, and sets this column in them.")
    @Nullable String deletedColumn;

    @Option(
            names = "--schema-changes",
            paramLabel = "POLICY",
            description = "follow (default), additive, ignore or fail.")
    SchemaChanges schemaChanges = SchemaChanges.FOLLOW;

    ReplicaSinkBuilder replica(Database target) {
        ReplicaSinkBuilder replica = JdbcSinks.replica(target).schemaChanges(schemaChanges);
        merges.forEach(rule -> split(rule, replica::merge));
        routes.forEach(rule -> split(rule, replica::route));
        return deletedColumn == null ? replica : replica.softDelete(deletedColumn);
    }

    private static void split(String rule, BiConsumer<String, String> halves) {
        int equals = rule.lastIndexOf('=');
        checkArgument(
                equals > 0,
                "'%s' needs an equals sign between the tables and their new name",
                rule);
        halves.accept(rule.substring(0, equals), rule.substring(equals + 1));
    }
}
