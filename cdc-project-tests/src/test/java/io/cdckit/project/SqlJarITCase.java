package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cluster whose lib/ has flink-sql-connector-mysql-cdc, with classes named as the job's are. */
@Deployment
class SqlJarITCase {
    private static final String SQL_JAR = "flink-sql-connector-mysql-cdc-3.5.0.jar";

    @TempDir Path directory;

    @Test
    void onFlink2() throws Exception {
        runsBesideIt(Cluster.FLINK_2);
    }

    @Test
    void onFlink1() throws Exception {
        runsBesideIt(Cluster.FLINK_1);
    }

    private void runsBesideIt(String flink) throws Exception {
        UserProject starter = UserProject.starter(false);
        Path relocated = UserProject.starter(true).jar();
        starter.maven(
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
                "-Dartifact=org.apache.flink:flink-sql-connector-mysql-cdc:3.5.0",
                "-DoutputDirectory=" + directory);
        try (Shop shop = new Shop();
                Copy copy = new Copy();
                Cluster cluster = new Cluster(flink, directory, directory.resolve(SQL_JAR))) {
            cluster.addTaskManagers(1);

            assertThat(cluster.flink("run", starter.jar(), shop.url(), "refused").awaitFailure())
                    .contains(SQL_JAR + " clashes with orders-job.jar")
                    .contains("cdc-deserializers-relocated");

            shop.insert(29, 34);
            cluster.submit(relocated, shop.url(), "orders");
            Cluster.Job copying =
                    cluster.submit(
                            "-c",
                            "com.example.CopyJob",
                            starter.jar(),
                            Shop.url(copy.source),
                            Shop.url(copy.target),
                            "copy");
            shop.takeOutput(cluster.jobManager, Shop.FIRST_WINDOW);
            copying.await("the first copy", copy::isEqual);
            shop.insert(35, 35);
            copy.change();
            shop.takeOutput(cluster.jobManager, Shop.SECOND_WINDOW);
            copying.await("the changes", copy::isEqual);
        }
    }
}
