package io.cdckit.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Path;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalJobITCase {
    private static final class FailsToClose extends RichMapFunction<Long, Long>
            implements CheckpointListener {
        private static final long serialVersionUID = 1L;
        private boolean checkpointed;

        @Override
        public void notifyCheckpointComplete(long id) {
            checkpointed = true;
        }

        @Override
        public Long map(Long number) throws InterruptedException {
            Thread.sleep(1);
            return checkpointed ? number : 0;
        }

        @Override
        public void close() {
            throw new IllegalStateException("a hitch while stopping");
        }
    }

    @Test
    void aJobThatFailsAfterItsSavepointHasStoppedWithIt(@TempDir Path directory) throws Exception {
        StreamExecutionEnvironment env = LocalJob.environment(1);
        Collected<Long> seen =
                Collected.from(env.fromSequence(1, Long.MAX_VALUE).map(new FailsToClose()));
        try (LocalJob job = LocalJob.start(env)) {
            job.await("a checkpoint", () -> seen.list().stream().anyMatch(number -> number > 0));

            String savepoint = job.stopWithSavepoint(directory);

            assertThat(Path.of(URI.create(savepoint)).resolve("_metadata")).isRegularFile();
            assertThat(job.awaitFailure()).hasStackTraceContaining("failed during stopping");
        }
    }
}
