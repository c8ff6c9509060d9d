package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.tour.Stage;
import io.cdckit.tour.kafka.Broker;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Libraries that bring other versions of the connector's dependencies. */
@Deployment
class NeighboursITCase {
    @Test
    void theConnectorRunsBesideKafkasConnector() throws Exception {
        UserProject project = UserProject.named("kafka").build("compile");
        assertThat(project.jars()).contains("kafka-clients-4.2.0.jar", "connect-api-3.2.0.jar");
        try (Stage stage = new Stage(new PrintWriter(Writer.nullWriter()));
                Shop shop = new Shop()) {
            String broker = Broker.start(stage).address();
            shop.expectPrinted(() -> project.run("ThroughKafka", shop.url(), broker));
        }
    }

    @Test
    void besideJpaTheExactSourceRunsAndThePlainConnectorIsRefused() throws Exception {
        UserProject project = UserProject.named("boot").build("package");
        printsWithJpa(project, "exact");
        try (Shop shop = new Shop();
                Program application = start(project, shop, "connector")) {
            assertThat(application.awaitFailure())
                    .containsPattern(
                            "antlr4-runtime-4\\.13\\S*jar clashes with flink-connector-mysql-cdc-\\S*jar:")
                    .contains("cdc-deserializers-relocated");
        }
    }

    @Test
    void besideJpaTheRelocatedConnectorRuns() throws Exception {
        printsWithJpa(UserProject.named("boot").relocated().build("package"), "connector");
    }

    private static void printsWithJpa(UserProject project, String reader) throws Exception {
        try (Shop shop = new Shop()) {
            assertThat(shop.expectPrinted(() -> start(project, shop, reader)))
                    .contains("among 2 orders");
        }
    }

    private static Program start(UserProject project, Shop shop, String reader) throws Exception {
        return Program.java(
                project.directory(),
                Map.of(),
                "-jar",
                project.jar(),
                "--spring.datasource.url=" + shop.url(),
                "--reader=" + reader);
    }
}
