package io.cdckit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.cdckit.connect.Checkpoints;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tail", description = "Prints changes, one JSON line each.", sortOptions = false)
final class TailCommand implements Callable<Integer> {
    @Mixin SourceOptions source;
    @Mixin ReaderOptions reader;

    @Option(
            names = "--format",
            paramLabel = "NAME",
            description =
                    "json (default), flat, debezium, canal, maxwell, or raw for the connector's"
                            + " own records.")
    String format = "json";

    @Override
    public Integer call() throws Exception {

        StreamExecutionEnvironment env = LocalRun.environment(1);
        // Checkpoints let the job go on where it was after a lost connection.
        Checkpoints.enable(env, LocalRun.temporaryState().toString(), Duration.ofSeconds(2));
        Configuration patience = new Configuration();
        patience.setString(
                "restart-strategy.exponential-delay.attempts-before-reset-backoff", "10");
        env.configure(patience);
        lines(env).sinkTo(new LineSink());
        try {
            LocalRun.execute(env, "tail");
        } catch (Exception e) {
            if (!(Throwables.getRootCause(e) instanceof LineSink.Closed)) {
                throw e;
            }
        }
        return 0;
    }

    private DataStream<byte[]> lines(StreamExecutionEnvironment env) {
        if (!format.strip().equalsIgnoreCase("raw")) {
            return reader.builder(source).read(env, Formats.named(format).bytes());
        }
        ConnectorCdc connector = reader.configure(ConnectorCdc.from(source.database()), source);
        return env.fromSource(
                        connector
                                .<String>sourceBuilder()
                                .deserializer(CdcDeserializer.raw())
                                .build(),
                        WatermarkStrategy.noWatermarks(),
                        "MySQL")
                .map(text -> text.getBytes(UTF_8));
    }
}
