package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.testkit.LocalMySql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The starter, from a fresh clone, with no cluster. */
@Deployment
class StarterITCase {
    @Test
    void runsFromTheClassPathOfAnIde() throws Exception {
        expectMainJobFromMaven(UserProject.starter(false).directory());
    }

    @Test
    void runsFromTheClassPathOfAnIdeOnFlink1() throws Exception {
        UserProject starter = new UserProject(Installation.shared().copy("starter"));
        starter.edit("pom.xml", ">2.2.1<", ">" + Cluster.FLINK_1 + "<");
        expectMainJobFromMaven(starter.directory());
    }

    @Test
    void runsAsAShadedJar() throws Exception {
        UserProject starter = UserProject.starter(false);
        List<Path> jars = Cluster.lib(Cluster.FLINK_2);
        jars.add(starter.jar());
        try (Shop shop = new Shop()) {
            shop.expectMainJob(
                    () ->
                            Program.java(
                                    starter.directory(),
                                    Map.of("CLASSPATH", Cluster.classPath(jars)),
                                    "com.example.OrdersJob",
                                    shop.url(),
                                    "checkpoints"));
        }
    }

    @Test
    void needsNoExclusions() {
        assertThat(Checkout.ROOT.resolve("starter/pom.xml")).content().doesNotContain("exclu");
    }

    private static void expectMainJobFromMaven(Path project) throws Exception {
        try (Shop shop = new Shop()) {
            shop.expectMainJob(
                    () ->
                            Installation.shared()
                                    .maven(
                                            project,
                                            Map.of("CDC_PASSWORD", LocalMySql.shared().password()),
                                            "compile",
                                            "exec:exec",
                                            "-Dargs=" + shop.url() + " checkpoints"));
        }
    }
}
