package io.cdckit.docs;

import io.cdckit.connect.Database;
import io.cdckit.connect.Tls;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.preflight.PreflightReport;
import io.cdckit.source.MySqlCdc;
import java.nio.file.Path;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/connecting.md. */
class ConnectingPage {
    Database database() {
        Database shop =
                Database.at("jdbc:mysql://db:3306")
                        .user("cdc")
                        .passwordFromEnv("CDC_PASSWORD")
                        .tls(Tls.verifyIdentity(Path.of("/etc/mysql/ca.pem")));
        return shop;
    }

    void preflight(Database shop) {
        PreflightReport report = MySqlCdc.from(shop).tables("shop.*").check();
        report.problems().forEach(problem -> System.err.println(problem.fix()));
    }

    void tuning(Database shop, StreamExecutionEnvironment env) {
        ConnectorCdc.from(shop)
                .tables("shop.*")
                .tune(connector -> connector.splitSize(20_000))
                .debeziumProperty("max.batch.size", "4096")
                .read(env);
    }

    MySqlSource<String> plain(Database shop) {
        MySqlSource<String> source =
                ConnectorCdc.from(shop)
                        .tables("shop.*")
                        .<String>sourceBuilder()
                        .deserializer(CdcDeserializer.json())
                        .build();
        return source;
    }
}
