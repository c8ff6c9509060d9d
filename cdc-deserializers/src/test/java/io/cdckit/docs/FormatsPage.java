package io.cdckit.docs;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.cdckit.deserializers.CdcDeserializer;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.ChangeFormat;
import io.cdckit.format.Formats;
import io.cdckit.format.TypedChange;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.transform.Changes;
import io.cdckit.transform.Routed;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/formats.md. */
class FormatsPage {
    public record Order(
            long id, @JsonProperty("amt") BigDecimal amount, LocalDateTime createTime) {}

    List<Object> places(
            ConnectorCdc source,
            StreamExecutionEnvironment env,
            DataStream<DataChangeInfo> changes) {
        DataStream<String> json = source.read(env, Formats.json());
        DataStream<Order> orders = Changes.format(changes, Formats.pojo(Order.class));
        CdcDeserializer<byte[]> deserializer = CdcDeserializer.of(Formats.canal().bytes());
        return List.of(json, orders, deserializer);
    }

    List<Object> pojos() {
        ChangeFormat<Order> rows = Formats.pojo(Order.class);
        ChangeFormat<TypedChange<Order>> typed = Formats.pojo(Order.class).changes();
        return List.of(rows, typed);
    }

    void failures(DataStream<DataChangeInfo> changes) {
        Routed<Order> routed = Changes.tryFormat(changes, Formats.pojo(Order.class));
        routed.records().print();
        routed.failures().print();
    }
}
