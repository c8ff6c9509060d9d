package io.cdckit.deserializers;

import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonStringFormatter;
import io.cdckit.internal.Jars;
import io.debezium.connector.mysql.MySqlConnection;
import io.debezium.relational.RelationalTableFilters;
import java.util.Arrays;
import org.antlr.v4.runtime.atn.ATNDeserializer;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.kafka.connect.source.SourceRecord;

/** Refuses a class path on which the connector cannot work, and names the jars at fault. */
final class Clashes {
    private static final String RELOCATE =
            " Depend on cdc-deserializers-relocated in place of cdc-deserializers, or read with"
                    + " MySqlCdc of cdc-source.";

    /** The grammar format of ANTLR before 4.10, which generated Debezium's parser. */
    private static final int GRAMMAR_FORMAT = 3;

    private Clashes() {}

    /** Call this on the client and on the workers, whose class paths may differ. */
    static void refuse() {
        Jars.refuseOldJackson();
        Class<?> schema = DebeziumDeserializationSchema.class;
        if (Arrays.stream(schema.getMethods())
                .flatMap(method -> Arrays.stream(method.getParameterTypes()))
                .noneMatch(SourceRecord.class::equals)) {
            throw Jars.clash(
                    schema,
                    Clashes.class,
                    "the first is loaded ahead of the job's own connector, and has its own copy of"
                            + " Kafka Connect."
                            + RELOCATE);
        }
        if (ATNDeserializer.SERIALIZED_VERSION != GRAMMAR_FORMAT) {
            throw Jars.clash(
                    ATNDeserializer.class,
                    MySqlSource.class,
                    "the connector needs an ANTLR before 4.10, and Hibernate and others bring a"
                            + " later one."
                            + RELOCATE);
        }
        refuseOriginal(MySqlConnection.class, MySqlSource.class);
        refuseOriginal(JsonStringFormatter.class, MySqlSource.class);
        refuseOriginal(RelationalTableFilters.class, schema);
    }

    private static void refuseOriginal(Class<?> replaced, Class<?> connector) {
        if (Jars.name(replaced).matches("(debezium|mysql-binlog-connector)-.*\\.jar")) {
            throw Jars.clash(
                    replaced,
                    connector,
                    "the second replaces classes of the first, and must come before it on the class"
                            + " path. Declare cdc-deserializers before the dependency that brings"
                            + " the first.");
        }
    }
}
