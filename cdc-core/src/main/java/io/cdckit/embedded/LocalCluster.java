package io.cdckit.embedded;

import io.cdckit.internal.LocalFlink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.client.deployment.executors.LocalExecutor;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** Flink's local executor, with a hold on its cluster so that closing can wait for it. */
final class LocalCluster
        implements PipelineExecutorServiceLoader, PipelineExecutorFactory, AutoCloseable {
    private final Path scratch;
    private volatile @Nullable MiniCluster cluster;

    LocalCluster(Path scratch) {
        this.scratch = scratch;
    }

    StreamExecutionEnvironment environment() throws IOException {
        Configuration settings = LocalFlink.loopback();
        settings.setString("execution.target", getName());
        settings.setString("execution.attached", "true");
        settings.setString("parallelism.default", "1");
        settings.setString("pipeline.object-reuse", "true");

        settings.setString("taskmanager.memory.network.min", "16 mb");
        settings.setString("taskmanager.memory.network.max", "16 mb");
        // A checkpoint waits for the callback, however slow that is.
        settings.setString("execution.checkpointing.timeout", "1 d");
        // With no class path of its own a job gets the system class loader, which cannot see into
        // a Spring Boot jar. With an empty one it gets a child of the loader that holds Flink.
        Path nothing = Files.createDirectories(scratch.resolve("empty"));
        settings.setString(
                "pipeline.classpaths", "'" + nothing.toUri().toString().replace("'", "''") + "'");
        return new StreamExecutionEnvironment(
                this, settings, Thread.currentThread().getContextClassLoader());
    }

    @Override
    public PipelineExecutorFactory getExecutorFactory(Configuration settings) {
        return this;
    }

    @Override
    public Stream<String> getExecutorNames() {
        return Stream.of(getName());
    }

    @Override
    public String getName() {
        return LocalExecutor.NAME;
    }

    @Override
    public boolean isCompatibleWith(Configuration settings) {
        return true;
    }

    @Override
    public PipelineExecutor getExecutor(Configuration settings) {
        return LocalExecutor.createWithFactory(
                settings,
                configuration -> {
                    MiniCluster created = new MiniCluster(configuration);
                    cluster = created;
                    return created;
                });
    }

    @Override
    public void close() {
        MiniCluster running = cluster;
        if (running != null) {
            // The job has its outcome already, and a hitch in tidying up does not change it.
            // The limit is for a callback that ignores interrupts.
            running.closeAsync()
                    .handle((done, hitch) -> true)
                    .completeOnTimeout(false, 20, TimeUnit.SECONDS)
                    .join();
        }
    }
}
