package io.cdckit.project;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The libraries as a user gets them: cloned with git, and installed in a Maven repository that only
 * these tests use. It is kept under target/ and built again when the libraries change.
 */
final class Installation {
    static final String VERSION = System.getProperty("cdckit.version");
    static final List<String> LIBRARIES =
            List.of(
                    "cdc-core",
                    "cdc-deserializers",
                    "cdc-deserializers-relocated",
                    "cdc-sinks",
                    "cdc-source",
                    "cdc-testkit");

    private static final Path REPOSITORY = Checkout.TARGET.resolve("repository");

    /** Takes other people's releases from the usual repository, to spare the downloads. */
    private static final String SETTINGS =
            """
            <settings>
              <profiles><profile>
                <id>usual</id>
                <repositories><repository>%1$s</repository></repositories>
                <pluginRepositories><pluginRepository>%1$s</pluginRepository></pluginRepositories>
              </profile></profiles>
              <activeProfiles><activeProfile>usual</activeProfile></activeProfiles>
            </settings>
            """
                    .formatted(
                            """
                            <id>usual</id><url>%s</url>
                            <releases><checksumPolicy>ignore</checksumPolicy></releases>
                            <snapshots><enabled>false</enabled></snapshots>
                            """
                                    .formatted(
                                            Path.of(System.getProperty("cdckit.repository"))
                                                    .toUri()));

    private static Installation shared;

    private final Path home = Files.createTempDirectory("cdc-kit-user");
    private final Path clone = home.resolve("cdc-kit");

    private Installation() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(home)));
        Files.writeString(home.resolve("settings.xml"), SETTINGS);

        // A repository of the working tree, so that what is not yet committed is tested too.
        Path origin = home.resolve("origin.git");
        Program.run(home, "git", "init", "-q", "--bare", origin);
        git("add", "-A");
        git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-qm", "Test");
        Program.run(home, "git", "clone", "-q", origin.toUri(), clone);

        String modules = "cdc-bom," + String.join(",", LIBRARIES);
        List<Object> listing = new ArrayList<>(List.of("ls-files", "-s", "pom.xml", "cdc-bom"));
        LIBRARIES.forEach(name -> listing.addAll(List.of(name + "/pom.xml", name + "/src/main")));
        String sources = git(listing.toArray());
        Path installed = REPOSITORY.resolve("io/cdckit/sources.txt");
        if (!Files.exists(installed) || !Files.readString(installed).equals(sources)) {
            delete(installed.getParent());
            maven(
                            clone,
                            Map.of(),
                            "-Dquick",
                            "-Ppublish",
                            "-Dmaven.test.skip",
                            "-pl",
                            modules,
                            "-am",
                            "install")
                    .awaitSuccess();
            Files.writeString(installed, sources);
        }
    }

    static synchronized Installation shared() throws Exception {
        if (shared == null) {
            shared = new Installation();
        }
        return shared;
    }

    /** Returns an installed file, by its artifact and the end of its name. */
    Path file(String artifact, String ending) {
        return REPOSITORY.resolve(
                Path.of("io", "cdckit", artifact, VERSION, artifact + "-" + VERSION + ending));
    }

    /** Copies a project out of the clone, to a directory with no parent POM and no .mvn. */
    Path copy(String project) throws Exception {
        Path from = clone.resolve(project);
        Path to = Files.createTempDirectory(home, from.getFileName().toString());
        for (Path file : Checkout.below(from)) {
            Path target = to.resolve(from.relativize(file));
            MoreFiles.createParentDirectories(target);
            Files.copy(file, target);
        }
        return to;
    }

    Program maven(Path project, Map<String, String> environment, String... arguments)
            throws IOException {
        List<Object> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("cdckit.maven"), "bin", "mvn"));
        command.addAll(List.of("-B", "-ntp", "-gs", home.resolve("settings.xml")));
        command.add("-Dmaven.repo.local=" + REPOSITORY);
        command.addAll(List.of(arguments));
        var all = new HashMap<>(environment);
        all.put("MAVEN_OPTS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        return new Program(project, all, command);
    }

    private String git(Object... arguments) throws Exception {
        List<Object> command = new ArrayList<>(List.of("git", "-c", "commit.gpgSign=false"));
        command.add("--git-dir=" + home.resolve("origin.git"));
        command.add("--work-tree=" + Checkout.ROOT);
        command.addAll(List.of(arguments));
        return Program.run(Checkout.ROOT, command.toArray());
    }

    private static void delete(Path directory) {
        try {
            if (Files.exists(directory)) {
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
