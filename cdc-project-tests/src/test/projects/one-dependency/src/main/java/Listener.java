import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.format.Formats;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Prints the changes of the database at a URL. */
public final class Listener {
    public static void main(String[] args) throws Exception {
        Database shop = Database.at(args[0]).passwordFromEnv("CDC_PASSWORD");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.enable(env, "checkpoints");
        ConnectorCdc.from(shop).tables(shop.name() + ".*").read(env, Formats.json()).print();
        env.execute();
    }
}
