package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A user's project, built outside the checkout against the {@link Installation}. */
record UserProject(Path directory) {
    private static final String CLASS_PATH =
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
    private static final Map<Boolean, UserProject> STARTERS = new HashMap<>();

    /** The starter, packaged once. */
    static synchronized UserProject starter(boolean relocated) throws Exception {
        if (!STARTERS.containsKey(relocated)) {
            UserProject starter = new UserProject(Installation.shared().copy("starter"));
            STARTERS.put(relocated, (relocated ? starter.relocated() : starter).build("package"));
        }
        return STARTERS.get(relocated);
    }

    /** A new copy of a project in src/test/projects. */
    static UserProject named(String name) throws Exception {
        return new UserProject(
                Installation.shared().copy("cdc-project-tests/src/test/projects/" + name));
    }

    /** Does what the message about a clash advises. */
    UserProject relocated() throws Exception {
        return edit("pom.xml", ">cdc-deserializers<", ">cdc-deserializers-relocated<");
    }

    UserProject edit(String file, String from, String to) throws Exception {
        String text = Files.readString(directory.resolve(file));
        assertThat(text).contains(from);
        Files.writeString(directory.resolve(file), text.replace(from, to));
        return this;
    }

    /** Builds up to a phase, and notes the class path that an IDE would use. */
    UserProject build(String phase) throws Exception {
        maven(phase, CLASS_PATH, "-Dmdep.outputFile=target/classpath");
        return this;
    }

    String maven(String... arguments) throws Exception {
        return Installation.shared().maven(directory, Map.of(), arguments).awaitSuccess();
    }

    /** Runs a main class as an IDE does. */
    Program run(String main, Object... arguments) throws Exception {
        String classPath = "target/classes" + File.pathSeparator + libraries();
        return Program.java(
                directory, Map.of("CLASSPATH", classPath), Program.join(main, arguments));
    }

    /** The names of the jars on its class path. */
    List<String> jars() throws Exception {
        return List.of(libraries().split(File.pathSeparator)).stream()
                .map(jar -> new File(jar).getName())
                .toList();
    }

    /** What {@code package} made. */
    Path jar() throws Exception {
        List<Path> jars = Checkout.list(directory.resolve("target"), "*.jar");
        jars.removeIf(jar -> jar.getFileName().toString().startsWith("original-"));
        assertThat(jars).hasSize(1);
        return jars.get(0);
    }

    private String libraries() throws Exception {
        return Files.readString(directory.resolve("target/classpath"));
    }
}
