package io.cdckit.project;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.apache.flink.annotation.Internal;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** What each module may use, and what the libraries may show. */
class ArchitectureTest {
    private static final DescribedPredicate<JavaClass> OPEN_TO_ALL =
            resideInAnyPackage(
                            "java..",
                            "javax..",
                            "org.jspecify..",
                            "org.slf4j..",
                            "com.google.common..",
                            "com.google.errorprone.annotations..",
                            "com.fasterxml.jackson..",
                            "org.apache.flink..")
                    .and(
                            DescribedPredicate.not(
                                    resideInAnyPackage(
                                            "org.apache.flink.cdc..", "org.apache.flink.shaded..")))
                    .or(inModule("cdc-core"));

    private static final DescribedPredicate<JavaClass> HIDDEN =
            resideInAnyPackage("io.cdckit..internal..", "com.google..", "net.sf.jsqlparser..");

    private static JavaClasses project;

    @BeforeAll
    static void importClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        project =
                new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(location -> !location.contains("/shaded/"))
                        .importPackages("io.cdckit");
    }

    @ParameterizedTest
    @CsvSource({
        "cdc-core, net.sf.jsqlparser.. io.cdckit.internal.shaded..",
        "cdc-deserializers, org.apache.flink.cdc.. io.debezium.. org.apache.kafka.connect.."
                + " com.github.shyiko.. org.antlr.. com.mysql..",
        "cdc-source, com.github.shyiko.. io.cdckit.source.internal.shaded.. com.github.luben..",
        "cdc-sinks, com.mysql.. org.postgresql..",
        "cdc-testkit, org.junit.. org.assertj.. org.apache.kafka.connect.."
    })
    void aLibraryUsesOnlyTheCoreAndItsOwnDependencies(String module, String packages) {
        classes()
                .that(inModule(module))
                .should()
                .onlyDependOnClassesThat(
                        OPEN_TO_ALL
                                .or(inModule(module))
                                .or(resideInAnyPackage(packages.split(" "))))
                .check(project);
    }

    @Test
    void theExamplesUseOnlyThePublicApi() {
        noClasses()
                .that(resideInAnyPackage("io.cdckit.examples..", "io.cdckit.cli.."))
                .should()
                .dependOnClassesThat(resideInAPackage("io.cdckit..internal.."))
                .orShould()
                .accessTargetWhere(target(annotatedWith(Internal.class)))
                .check(project);
    }

    /** By their source, since Spring and the SQL planner are not on this class path. */
    @Test
    void noExampleImportsAnInternalPackage() throws IOException {
        List<Path> files = new ArrayList<>(Checkout.below(Checkout.ROOT.resolve("starter/src")));
        for (Path module : Checkout.list(Checkout.ROOT, "cdc-examples*")) {
            files.addAll(Checkout.below(module.resolve("src/main/java/io/cdckit/examples")));
        }
        assertThat(files).anyMatch(file -> file.endsWith("ChatApplication.java"));
        for (Path file : files) {
            assertThat(Files.readString(file))
                    .as("%s", file)
                    .doesNotContainPattern("io\\.cdckit\\.(\\w+\\.)*(internal|testkit|tour)\\.");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "cdc-core, ''",
        "cdc-sinks, ''",
        "cdc-testkit, ''",
        "cdc-source, flink-connector-base",
        "cdc-deserializers, flink-connector-mysql-cdc flink-connector-base flink-table-common"
    })
    void flinkIsProvidedButForWhatAJobInAnIdeLacks(String module, String brought) throws Exception {
        Document pom =
                DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(Checkout.ROOT.resolve(module + "/pom.xml").toFile());
        NodeList found =
                (NodeList)
                        XPathFactory.newInstance()
                                .newXPath()
                                .evaluate(
                                        "/project/dependencies/dependency[groupId = 'org.apache.flink' and not(scope = 'provided' or scope = 'test')]/artifactId",
                                        pom,
                                        XPathConstants.NODESET);

        assertThat(
                        IntStream.range(0, found.getLength())
                                .mapToObj(i -> found.item(i).getTextContent()))
                .containsExactlyInAnyOrderElementsOf(
                        Splitter.on(' ').omitEmptyStrings().split(brought));
    }

    /** A member marked {@code @Internal} is for our other modules, and is no part of the API. */
    @Test
    void theApiShowsNoGuavaAndNoInternalType() {
        Set<String> leaks = new TreeSet<>();
        List<JavaClass> api = project.stream().filter(ArchitectureTest::isApi).toList();
        for (JavaClass type : api) {
            List<JavaType> above = new ArrayList<>(type.getInterfaces());
            type.getSuperclass().ifPresent(above::add);
            above.addAll(type.getTypeParameters());
            above.stream()
                    .flatMap(parent -> parent.getAllInvolvedRawTypes().stream())
                    .filter(HIDDEN)
                    .forEach(hidden -> leaks.add(type.getName() + " is a " + hidden.getName()));
            for (var member : type.getMembers()) {
                if (isVisible(member, type) && !member.isAnnotatedWith(Internal.class)) {
                    member.getAllInvolvedRawTypes().stream()
                            .filter(HIDDEN)
                            .forEach(it -> leaks.add(member.getFullName() + ": " + it.getName()));
                }
            }
        }
        assertThat(api).extracting(JavaClass::getSimpleName).contains("DataChangeInfo", "MySqlCdc");
        assertThat(leaks).isEmpty();
    }

    @Test
    void noSourceFileStandsInAnotherProjectsPackage() throws IOException {
        for (Path module : Checkout.list(Checkout.ROOT, "cdc-*")) {
            Path sources = module.resolve("src/main/java");
            assertThat(Checkout.below(sources))
                    .allMatch(file -> file.startsWith(sources.resolve("io/cdckit")));
        }
    }

    @Test
    void springIsNotOnTheOtherExamplesClassPath() {
        assertThat(System.getProperty("java.class.path"))
                .contains("picocli")
                .doesNotContain("springframework");
    }

    private static boolean isApi(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && !HIDDEN.test(type)
                && !type.isAnnotatedWith(Internal.class)
                && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true)
                && Stream.of("core", "deserializers", "source", "sinks", "testkit")
                        .anyMatch(name -> inModule("cdc-" + name).test(type));
    }

    private static boolean isVisible(HasModifiers member, JavaClass owner) {
        Set<JavaModifier> modifiers = member.getModifiers();
        return modifiers.contains(JavaModifier.PUBLIC)
                || (modifiers.contains(JavaModifier.PROTECTED)
                        && !owner.getModifiers().contains(JavaModifier.FINAL));
    }

    private static DescribedPredicate<JavaClass> inModule(String module) {
        return DescribedPredicate.describe(
                "are in " + module,
                type ->
                        type.getBaseComponentType()
                                .getSource()
                                .filter(
                                        file ->
                                                file.getUri()
                                                        .toString()
                                                        .contains("/" + module + "/"))
                                .isPresent());
    }
}
