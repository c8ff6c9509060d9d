package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The installed jars, and what they bring into a user's build. */
@Deployment
class PackagingITCase {
    @ParameterizedTest
    @CsvSource({
        "cdc-core, io.cdckit.core, model/DataChangeInfo",
        "cdc-deserializers, io.cdckit.deserializers, deserializers/CdcDeserializer",
        "cdc-deserializers-relocated, io.cdckit.deserializers, deserializers/CdcDeserializer",
        "cdc-sinks, io.cdckit.sinks, sinks/JdbcSinks",
        "cdc-source, io.cdckit.source, source/MySqlCdc",
        "cdc-testkit, io.cdckit.testkit, testkit/LocalMySql"
    })
    void aLibraryHasSourcesJavadocAndAModuleName(String library, String module, String type)
            throws Exception {
        Installation installed = Installation.shared();
        String file = "io/cdckit/" + type;

        assertThat(module(library).name()).isEqualTo(module);
        assertThat(entries(installed.file(library, ".jar")))
                .contains(file + ".class")
                .filteredOn(entry -> entry.endsWith(".class"))
                .allMatch(entry -> entry.matches("(io/cdckit|org/apache/flink/shaded/guava31)/.*"));
        assertThat(entries(installed.file(library, "-sources.jar"))).contains(file + ".java");
        assertThat(entries(installed.file(library, "-javadoc.jar")))
                .contains(file + ".html")
                .noneMatch(entry -> entry.contains("/internal/"));
        assertThat(Files.readString(installed.file("cdc-bom", ".pom")))
                .contains(">" + library + "<");
    }

    @Test
    void noPackageIsInTwoModules() throws Exception {
        List<String> packages = new ArrayList<>();
        for (String library : Installation.LIBRARIES) {
            if (!library.endsWith("-relocated")) {
                packages.addAll(module(library).packages());
            }
        }
        assertThat(packages).contains("io.cdckit.model").doesNotHaveDuplicates();
    }

    @Test
    void aUsersBuildConvergesOnTheseDependencies() throws Exception {
        UserProject starter = UserProject.starter(false);
        starter.maven(
                "org.apache.maven.plugins:maven-enforcer-plugin:3.6.2:enforce",
                "-Denforcer.rules=dependencyConvergence",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:list",
                "-DincludeScope=runtime",
                "-DoutputFile=target/dependencies");

        assertThat(Files.readAllLines(starter.directory().resolve("target/dependencies")))
                .filteredOn(line -> line.contains(":jar:"))
                .map(line -> line.split(":")[1])
                .containsExactlyInAnyOrder(
                        """
                        cdc-core cdc-source cdc-deserializers cdc-sinks
                        jackson-databind jackson-core jackson-annotations jspecify
                        guava failureaccess listenablefuture error_prone_annotations
                        j2objc-annotations mysql-connector-j postgresql checker-qual zstd-jni
                        flink-connector-mysql-cdc flink-connector-debezium flink-cdc-common
                        debezium-api debezium-core debezium-connector-mysql debezium-ddl-parser
                        antlr4-runtime mysql-binlog-connector-java esri-geometry-api HikariCP
                        commons-codec commons-lang3 connect-api connect-json kafka-clients slf4j-api
                        """
                                .split("\\s+"));
    }

    private static ModuleDescriptor module(String library) throws Exception {
        Path jar = Installation.shared().file(library, ".jar");
        return ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
