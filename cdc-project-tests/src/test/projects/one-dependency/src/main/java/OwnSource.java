import io.cdckit.connect.Database;
import io.cdckit.deserializers.CdcDeserializer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job that had a MySqlSource and changed one line. */
public final class OwnSource {
    public static void main(String[] args) throws Exception {
        Database shop = Database.at(args[0]);
        MySqlSource<String> source =
                MySqlSource.<String>builder()
                        .hostname(shop.host())
                        .port(shop.port())
                        .username(shop.user())
                        .password(System.getenv("CDC_PASSWORD"))
                        .databaseList(shop.name())
                        .tableList(shop.name() + ".flink_input")
                        .serverTimeZone(args[1])
                        .deserializer(CdcDeserializer.json())
                        .build();
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(500);
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "shop").print();
        env.execute();
    }
}
