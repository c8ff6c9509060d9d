package io.cdckit.docs;

import io.cdckit.connect.Checkpoints;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The code of docs/running.md. */
class RunningPage {
    void checkpoints(StreamExecutionEnvironment env) {
        Checkpoints.enable(env, "s3://state/orders");
        Checkpoints.resume(env, Path.of("state"));
    }
}
