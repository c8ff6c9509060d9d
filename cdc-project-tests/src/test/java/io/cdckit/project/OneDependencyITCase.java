package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A project with flink-clients and one library of ours. */
@Deployment
class OneDependencyITCase {
    private static final String OLDEST_JACKSON = "2.16.2";
    private static final String LISTENER = "src/main/java/Listener.java";
    private static final String OWN_SOURCE = "src/main/java/OwnSource.java";

    @Test
    void cdcDeserializersRunsTheConnector() throws Exception {
        UserProject project = UserProject.named("one-dependency").build("compile");
        printsChanges(project, "OwnSource");
        printsChanges(project, "Listener");
    }

    @Test
    void soDoesTheRelocatedJar() throws Exception {
        UserProject project =
                UserProject.named("one-dependency")
                        .relocated()
                        .edit(
                                OWN_SOURCE,
                                "org.apache.flink.cdc",
                                "io.cdckit.shaded.org.apache.flink.cdc")
                        .build("compile");
        assertThat(project.jars()).noneMatch(jar -> jar.matches(".*(debezium|kafka|antlr).*"));
        printsChanges(project, "OwnSource");
        printsChanges(project, "Listener");
    }

    @Test
    void theBomMendsAJobThatNamesTheConnectorItself() throws Exception {
        UserProject project = UserProject.named("own-connector");
        Path job = project.directory().resolve(OWN_SOURCE);
        Files.createDirectories(job.getParent());
        Files.copy(UserProject.named("one-dependency").directory().resolve(OWN_SOURCE), job);
        printsChanges(project.build("compile"), "OwnSource");
    }

    @Test
    void theOldestJacksonIsEnough() throws Exception {
        printsChanges(withJackson(OLDEST_JACKSON), "Listener");

        Path libraries = Installation.shared().copy("");
        new UserProject(libraries)
                .maven(
                        "-Dquick",
                        "-Djackson.version=" + OLDEST_JACKSON,
                        "--projects=cdc-deserializers,cdc-sinks,cdc-source",
                        "--also-make",
                        "clean",
                        "compile");
    }

    @Test
    void anOlderJacksonIsNamed() throws Exception {
        try (Shop shop = new Shop();
                Program job = withJackson("2.15.4").run("Listener", shop.url())) {
            assertThat(job.awaitFailure())
                    .contains("jackson-core-2.15.4.jar clashes with cdc-core-")
                    .contains("needs Jackson 2.16 or later");
        }
    }

    @Test
    void cdcSourceRunsWithNoConnector() throws Exception {
        UserProject project = exactSource().build("compile");
        assertThat(project.jars()).noneMatch(jar -> jar.matches(".*(debezium|kafka|binlog).*"));
        printsChanges(project, "Listener");
    }

    @Test
    void cdcDeserializersRunsOnFlink1Too() throws Exception {
        UserProject project =
                UserProject.named("one-dependency")
                        .edit("pom.xml", ">2.2.1<", ">" + Cluster.FLINK_1 + "<")
                        .build("compile");
        printsChanges(project, "OwnSource");
        printsChanges(project, "Listener");
    }

    private static UserProject exactSource() throws Exception {
        UserProject project =
                UserProject.named("one-dependency")
                        .edit("pom.xml", "cdc-deserializers", "cdc-source")
                        .edit(LISTENER, "deserializers.ConnectorCdc", "source.MySqlCdc")
                        .edit(LISTENER, "ConnectorCdc", "MySqlCdc");
        Files.delete(project.directory().resolve(OWN_SOURCE));
        return project;
    }

    private static UserProject withJackson(String version) throws Exception {
        String jackson =
                """
                <dependency>
                  <groupId>com.fasterxml.jackson.core</groupId>
                  <artifactId>jackson-databind</artifactId>
                  <version>%s</version>
                </dependency>
                </dependencies>
                """;
        return exactSource()
                .edit("pom.xml", "</dependencies>", jackson.formatted(version))
                .build("compile");
    }

    private static void printsChanges(UserProject project, String main) throws Exception {
        try (Shop shop = new Shop()) {
            shop.expectPrinted(() -> project.run(main, shop.url(), "GMT+08:00"));
        }
    }
}
