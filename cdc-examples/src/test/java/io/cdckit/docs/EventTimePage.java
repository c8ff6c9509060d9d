package io.cdckit.docs;

import io.cdckit.connect.ChangeStreams;
import io.cdckit.connect.Database;
import io.cdckit.format.Formats;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowKey;
import io.cdckit.source.MySqlCdc;
import io.cdckit.time.EventTime;
import io.cdckit.time.LateRows;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/event-time.md. */
class EventTimePage {
    public record Order(long id, LocalDateTime createTime) {}

    List<Object> sources(Database shop, StreamExecutionEnvironment env) {
        DataStream<DataChangeInfo> orders =
                MySqlCdc.from(shop)
                        .tables("shop.orders")
                        .eventTime(EventTime.column("create_time").delay(Duration.ofSeconds(10)))
                        .read(env);
        DataStream<Order> typed =
                MySqlCdc.from(shop)
                        .tables("shop.orders")
                        .read(env, Formats.pojo(Order.class), EventTime.of(Order::createTime));
        return List.of(orders, typed);
    }

    List<Object> steps(DataStream<DataChangeInfo> orders) {
        LateRows<DataChangeInfo> rows = LateRows.split(orders);
        rows.late().print();
        DataStream<DataChangeInfo> forWindows = rows.onTime().filter(c -> c.operation().isRow());

        KeyedStream<DataChangeInfo, RowKey> byRow = ChangeStreams.keyByRow(orders);
        DataStream<DataChangeInfo> done = ChangeStreams.snapshotFinished(orders).broadcast();
        return List.of(forWindows, byRow, done);
    }

    DataStream<Order> ownSource(MySqlSource<Order> source, StreamExecutionEnvironment env) {
        EventTime<Order> time = EventTime.of(Order::createTime).inZone(ZoneId.of("Asia/Shanghai"));
        DataStream<Order> timed = env.fromSource(source, time.watermarks(), "orders");
        return timed;
    }
}
