package io.cdckit.preflight.internal;

import java.io.Serializable;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * What preflight knows of the job.
 *
 * @param localCheckpointDirectory the directory, if the job runs in this JVM and has one
 * @param mayResume whether the job may start from state, and so not at its start position
 */
public record JobFacts(
        int parallelism,
        boolean checkpoints,
        @Nullable String localCheckpointDirectory,
        boolean mayResume)
        implements Serializable {

    /** For a check with no job. */
    public static JobFacts unknown(int parallelism) {
        return new JobFacts(parallelism, true, null, false);
    }

    /** The facts of the job being built. */
    public static JobFacts of(StreamExecutionEnvironment env, int parallelism) {
        ReadableConfig config = env.getConfiguration();
        boolean local =
                config.getOptional(DeploymentOptions.TARGET).orElse("local").equals("local");
        return new JobFacts(
                parallelism,
                env.getCheckpointConfig().isCheckpointingEnabled(),
                local ? config.get(CheckpointingOptions.CHECKPOINTS_DIRECTORY) : null,
                config.getOptional(StateRecoveryOptions.SAVEPOINT_PATH).isPresent()
                        || !"none".equalsIgnoreCase(config.get(HighAvailabilityOptions.HA_MODE)));
    }

    /** As the JobManager sees a start with no state. */
    public JobFacts fresh(int readers) {
        return new JobFacts(readers, checkpoints, localCheckpointDirectory, false);
    }
}
