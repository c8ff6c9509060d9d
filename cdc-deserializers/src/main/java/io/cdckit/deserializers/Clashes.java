package io.cdckit.deserializers;

import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import io.cdckit.connect.SetupException;
import io.debezium.connector.mysql.MySqlConnection;
import io.debezium.relational.RelationalTableFilters;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.atn.ATNDeserializer;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.connector.base.source.reader.RecordEmitter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.kafka.connect.source.SourceRecord;

/** Refuses a class path on which the connector cannot work, and names the jars at fault. */
final class Clashes {
    private static final String RELOCATE =
            " Depend on cdc-deserializers-relocated in place of cdc-deserializers, or read with"
                    + " MySqlCdc of cdc-source.";

    /** The grammar format of ANTLR before 4.10, which generated Debezium's parser. */
    private static final int GRAMMAR_FORMAT = 3;

    private static final Pattern FLINK_JAR =
            Pattern.compile("flink-[a-z-]+-(\\d+\\.\\d+)\\.\\d+\\.jar");

    private Clashes() {}

    /** Call this on the client and on the workers, whose class paths may differ. */
    static void refuse() {
        Class<?> schema = DebeziumDeserializationSchema.class;
        if (Arrays.stream(schema.getMethods())
                .flatMap(method -> Arrays.stream(method.getParameterTypes()))
                .noneMatch(SourceRecord.class::equals)) {
            throw clash(
                    schema,
                    Clashes.class,
                    "the first is loaded ahead of the job's own connector, and has its own copy of"
                            + " Kafka Connect."
                            + RELOCATE);
        }
        if (ATNDeserializer.SERIALIZED_VERSION != GRAMMAR_FORMAT) {
            throw clash(
                    ATNDeserializer.class,
                    MySqlSource.class,
                    "the connector needs an ANTLR before 4.10, and Hibernate and others bring a"
                            + " later one."
                            + RELOCATE);
        }
        refuseOriginal(MySqlConnection.class, MySqlSource.class);
        refuseOriginal(JsonStringFormatter.class, MySqlSource.class);
        refuseOriginal(RelationalTableFilters.class, schema);
        List.of(RecordEmitter.class, ObjectPath.class).forEach(Clashes::refuseOtherFlink);
    }

    private static void refuseOriginal(Class<?> replaced, Class<?> connector) {
        if (jar(replaced).matches("(debezium|mysql-binlog-connector)-.*\\.jar")) {
            throw clash(
                    replaced,
                    connector,
                    "the second replaces classes of the first, and must come before it on the class"
                            + " path. Declare cdc-deserializers before the dependency that brings"
                            + " the first.");
        }
    }

    private static void refuseOtherFlink(Class<?> part) {
        Matcher ours = FLINK_JAR.matcher(jar(part));
        Matcher theirs = FLINK_JAR.matcher(jar(StreamExecutionEnvironment.class));
        if (ours.matches() && theirs.matches() && !ours.group(1).equals(theirs.group(1))) {
            throw clash(
                    part,
                    StreamExecutionEnvironment.class,
                    "they are of two Flink versions. Declare flink-connector-base and"
                            + " flink-table-common with the version of your Flink.");
        }
    }

    private static SetupException clash(Class<?> first, Class<?> second, String reason) {
        return new SetupException(jar(first) + " clashes with " + jar(second) + ": " + reason);
    }

    /** The name of a class's jar, or of the inner one if a Spring Boot jar holds it. */
    private static String jar(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null || source.getLocation() == null
                ? "the jar of " + type.getName()
                : source.getLocation().toString().replaceFirst(".*/([^/]+\\.jar)(!/)?$", "$1");
    }
}
