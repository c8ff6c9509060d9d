package io.cdckit.internal;

import com.google.common.base.Throwables;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.scheduler.stopwithsavepoint.StopWithSavepointStoppingException;

/** Starts, restores and stops a job on a Flink in this JVM. */
public final class LocalFlink {
    private LocalFlink() {}

    /** Settings under which only this machine can reach Flink's ports, which have no login. */
    public static Configuration loopback() {
        Configuration settings = new Configuration();
        settings.setString("rest.bind-address", "127.0.0.1");
        settings.setString("jobmanager.bind-host", "127.0.0.1");
        settings.setString("taskmanager.bind-host", "127.0.0.1");
        settings.setString("web.submit.enable", "false");
        return settings;
    }

    /** Settings that restore a checkpoint or savepoint, and delete it once there is a newer one. */
    public static Configuration claiming(Path state) {
        Configuration settings = new Configuration();
        settings.setString("execution.state-recovery.path", "file:" + state.toAbsolutePath());
        settings.setString("execution.state-recovery.claim-mode", "CLAIM");
        return settings;
    }

    /**
     * Stops a job with a savepoint under a directory, and gives the savepoint's path. The job may
     * yet end as failed: Flink fails one whose enumerator was just answering a reader, though the
     * savepoint is whole.
     */
    public static CompletableFuture<String> stop(JobClient job, String directory) {
        return job.stopWithSavepoint(false, directory, SavepointFormatType.CANONICAL)
                .exceptionallyCompose(LocalFlink::savepointDespite);
    }

    private static CompletableFuture<String> savepointDespite(Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof StopWithSavepointStoppingException stopping) {
                return CompletableFuture.completedFuture(stopping.getSavepointPath());
            }
        }
        return CompletableFuture.failedFuture(failure);
    }
}
