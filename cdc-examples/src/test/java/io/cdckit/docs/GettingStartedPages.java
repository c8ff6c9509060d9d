package io.cdckit.docs;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.deserializers.ConnectorDefaults;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.JdbcSinks;
import io.cdckit.source.MySqlCdc;
import io.cdckit.time.EventTime;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSourceBuilder;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of the READMEs, docs/entrances.md and docs/migrating.md. */
class GettingStartedPages {
    public record Order(long id, LocalDateTime createTime) {}

    MySqlSource<String> oneLine(MySqlSourceBuilder<String> builder) {
        return builder.deserializer(CdcDeserializer.json()).build();
    }

    void newJob() throws Exception {
        Database shop =
                Database.at("jdbc:mysql://db:3306").user("cdc").passwordFromEnv("CDC_PASSWORD");
        Database warehouse =
                Database.at("jdbc:postgresql://dw:5432/dw")
                        .user("etl")
                        .passwordFromEnv("DW_PASSWORD");

        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.resume(env, Path.of("state"));
        MySqlCdc.from(shop).tables("shop.*").read(env).sinkTo(JdbcSinks.replica(warehouse).build());
        env.execute("replicate shop");
    }

    List<Object> entrances(Database shop, StreamExecutionEnvironment env) {
        DataStream<DataChangeInfo> exact = MySqlCdc.from(shop).tables("shop.*").read(env);
        DataStream<DataChangeInfo> connector = ConnectorCdc.from(shop).tables("shop.*").read(env);
        return List.of(exact, connector);
    }

    Object migratedSource(
            MySqlSourceBuilder<DataChangeInfo> builder, StreamExecutionEnvironment env) {
        MySqlSource<DataChangeInfo> source =
                ConnectorDefaults.applyTo(builder).deserializer(CdcDeserializer.model()).build();
        EventTime<DataChangeInfo> time =
                EventTime.column("create_time")
                        .inZone(ZoneId.of("Asia/Shanghai"))
                        .delay(Duration.ofSeconds(10));
        DataStream<DataChangeInfo> changes = env.fromSource(source, time.watermarks(), "orders");
        return changes;
    }

    void migratedSink(DataStream<Order> orders, Database shop) {
        orders.sinkTo(
                JdbcSinks.<Order>statement(
                                shop,
                                "REPLACE INTO flink_output (id, record_time) VALUES (?, ?)",
                                (statement, order) -> {
                                    statement.setLong(1, order.id());
                                    statement.setObject(2, order.createTime());
                                })
                        .build());
    }
}
