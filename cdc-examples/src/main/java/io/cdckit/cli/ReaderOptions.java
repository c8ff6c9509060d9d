package io.cdckit.cli;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.connect.StartMode;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.source.MySqlCdc;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how the tables of {@link SourceOptions} are read. */
final class ReaderOptions {
    enum Reader {
        EXACT,
        CONNECTOR
    }

    @Option(
            names = "--reader",
            paramLabel = "NAME",
            defaultValue = "exact",
            description = "exact (default): CDC Kit's own source. connector: Flink CDC's.")
    Reader reader;

    @Option(
            names = "--start",
            paramLabel = "MODE",
            arity = "1..4", // a time is often typed without quotes
            hideParamSyntax = true,
            description =
                    "initial (default), snapshot, earliest, latest, a position"
                            + " (binlog.000042:157), a GTID set or a time.")
    List<String> start = List.of("initial");

    @Option(
            names = {"--server-ids", "--server-id"},
            paramLabel = "RANGE",
            description = "Replica ids, one for each reader, such as 5400-5407. Default: random.")
    @Nullable String serverIds;

    SourceBuilder<?> builder(SourceOptions source) {
        return switch (reader) {
            case EXACT -> configure(MySqlCdc.from(source.database()), source);
            case CONNECTOR -> configure(ConnectorCdc.from(source.database()), source);
        };
    }

    <B extends SourceBuilder<B>> B configure(B builder, SourceOptions source) {
        Database database = source.database();
        builder.tables(source.tables())
                .start(
                        StartMode.parse(
                                String.join(" ", SourceOptions.words("--start", start)), database));
        return serverIds == null ? builder : builder.serverIds(serverIds);
    }
}
