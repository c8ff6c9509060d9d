package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The starter's one jar, with both its jobs, on a JobManager and two TaskManagers. */
@Deployment
class ClusterITCase {
    @TempDir Path directory;

    @Test
    void survivesOnFlink2() throws Exception {
        survives(Cluster.FLINK_2);
    }

    @Test
    void survivesOnFlink1() throws Exception {
        survives(Cluster.FLINK_1);
    }

    private void survives(String flink) throws Exception {
        Path jar = UserProject.starter(false).jar();
        try (Shop shop = new Shop();
                Copy copy = new Copy();
                Cluster cluster = new Cluster(flink, directory)) {
            cluster.addTaskManagers(2);
            Object[] ordersJob = {jar, shop.url(), "orders"};
            Object[] copyJob = {
                "-c",
                "com.example.CopyJob",
                jar,
                Shop.url(copy.source),
                Shop.url(copy.target),
                "copy"
            };
            shop.insert(29, 31);
            Cluster.Job orders = cluster.submit(Program.join("-p", 2, ordersJob));
            Cluster.Job copying = cluster.submit(Program.join("-p", 2, copyJob));
            copying.await("the first copy", copy::isEqual);

            // Both in turn, so that each job loses the reader of the log wherever it runs.
            for (int id = 32; id <= 33; id++) {
                orders.awaitCheckpoint();
                copying.awaitCheckpoint();
                copy.change();
                cluster.replaceTaskManager();
                copy.change();
                shop.insert(id, id);
                copying.await("the copy after a kill", copy::isEqual);
            }
            orders.awaitCheckpoint();
            copying.awaitCheckpoint();
            for (Cluster.Job job : List.of(orders, copying)) {
                assertThat(job.checkpoints().at("/counts/restored").asInt()).isPositive();
            }
            shop.insert(34, 34);
            shop.takeOutput(cluster.jobManager, Shop.FIRST_WINDOW);

            String ordersState = orders.stop();
            String copyState = copying.stop();
            shop.insert(35, 35);
            copy.source.execute("ALTER TABLE items ADD stock INT NOT NULL DEFAULT 3");
            copy.change();
            orders = cluster.submit(Program.join("-p", 1, "-s", ordersState, ordersJob));
            copying = cluster.submit(Program.join("-p", 3, "-s", copyState, copyJob));

            // A job that began anew would write the first window again.
            shop.takeOutput(cluster.jobManager, Shop.SECOND_WINDOW);
            copying.await("the copy after the savepoint", copy::isEqual);
            for (Cluster.Job job : List.of(orders, copying)) {
                assertThat(job.checkpoints().at("/latest/restored/is_savepoint").asBoolean())
                        .isTrue();
                job.awaitCheckpoint();
            }
            assertThat(shop.database.number("SELECT COUNT(*) FROM flink_output")).isZero();
        }
    }
}
