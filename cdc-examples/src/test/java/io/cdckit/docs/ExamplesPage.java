package io.cdckit.docs;

import io.cdckit.connect.Checkpoints;
import io.cdckit.connect.Database;
import io.cdckit.examples.OrderWindows;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/examples.md. */
class ExamplesPage {
    public static void main(String[] arguments) throws Exception {
        var shop = Database.at("jdbc:mysql://db:3306/shop").user("cdc").passwordFromEnv("PASSWORD");
        var env = StreamExecutionEnvironment.getExecutionEnvironment();
        Checkpoints.resume(env, Path.of("state"));
        OrderWindows.define(env, shop).print();
        env.execute("order windows");
    }
}
