package io.cdckit.docs;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.source.MySqlCdc;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/exact-source.md. */
class ExactSourcePage {
    DataStream<DataChangeInfo> read(StreamExecutionEnvironment env) {
        Database shop =
                Database.at("jdbc:mysql://db:3306").user("cdc").passwordFromEnv("CDC_PASSWORD");
        Checkpoints.enable(env, "s3://state/orders");
        DataStream<DataChangeInfo> changes = MySqlCdc.from(shop).tables("shop.orders*").read(env);
        return changes;
    }
}
