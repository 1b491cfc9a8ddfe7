package io.clickhousex;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.clickhousex.advice.check.CheckRunner;
import io.clickhousex.advice.errors.ErrorExplainer;
import io.clickhousex.clickhouse.transport.RequestSender;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ArchitectureTest {
    private static final String ROOT = "io.clickhousex";

    /** A package may import those in its row, and whatever they may import. A row may precede its package. */
    private static final Map<String, List<String>> MAY_IMPORT = Map.ofEntries(
            entry("app", List.of("doctor", "demo", "setup")),
            entry("setup", List.of("clickhouse")),
            entry("demo", List.of("compat", "http")),
            entry("doctor", List.of("context", "http")),
            entry("context", List.of("tools")),
            entry("compat", List.of("tools")),
            entry("http", List.of("mcp")),
            entry("mcp", List.of("tools")),
            entry("query", List.of("advice")),
            entry("tools", List.of("query", "status", "intercept")),
            entry("intercept", List.of("plugin", "core")),
            entry("advice", List.of("cluster")),
            entry("status", List.of("cluster")),
            entry("cluster", List.of("catalog")),
            entry("catalog", List.of("results")),
            entry("results", List.of("clickhouse")),
            entry("clickhouse", List.of("embedded", "sql")),
            entry("embedded", List.of("config")),
            entry("sql", List.of("config")),
            entry("config", List.of("core")),
            entry("plugin", List.of()),
            entry("core", List.of()));

    private static final JavaClasses MAIN = new ClassFileImporter()
            .importUrl(UserException.class.getProtectionDomain().getCodeSource().getLocation());

    static Set<String> packages() {
        return new TreeSet<>(MAY_IMPORT.keySet());
    }

    @Test
    void everyPackageHasARow() {
        classes().should().resideInAnyPackage(patterns(packages())).check(MAIN);
    }

    @ParameterizedTest
    @MethodSource("packages")
    void importsGoOneWay(String name) {
        Set<String> forbidden = packages();
        forbidden.removeAll(reachableFrom(name));
        noClasses()
                .that()
                .resideInAnyPackage(patterns(Set.of(name)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(patterns(forbidden))
                .allowEmptyShould(true)
                .check(MAIN);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void sdkTypesStayInTheProtocolPackages() {
        assertConfined("io.modelcontextprotocol..", "mcp", "http");
    }

    @Test
    void driverTypesStayInTheGateway() {
        assertConfined("com.clickhouse..", "clickhouse.transport");
    }

    @Test
    void onlyTheGatewaySendsRequests() {
        assertOnlyUsers(RequestSender.class, "clickhouse");
    }

    @Test
    void onlyThePipelineRunsChecksAndExplainsErrors() {
        assertOnlyUsers(CheckRunner.class, "query");
        assertOnlyUsers(ErrorExplainer.class, "query");
    }

    @Test
    void onlyTheCatalogueReadsTheSystemsTablesAndColumns() throws IOException {
        List<String> readers = new ArrayList<>();
        for (Path file : sources()) {
            if (Pattern.compile("(FROM|JOIN) system\\.(tables|columns)")
                    .matcher(Files.readString(file))
                    .find()) {
                readers.add(file.getParent().getFileName().toString());
            }
        }
        assertThat(readers).containsOnly("catalog");
    }

    @Test
    void aPackageHasAtMostTwentyClasses() throws IOException {
        assertThat(sources().stream().collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
                .allSatisfy((folder, classes) ->
                        assertThat(classes).as(folder.toString()).isLessThanOrEqualTo(20));
    }

    @Test
    void classNamesAreUniqueAndMostlyOfSeveralWords() throws IOException {
        List<String> names =
                sources().stream().map(file -> file.getFileName().toString()).toList();
        assertThat(names)
                .doesNotHaveDuplicates()
                .filteredOn(name -> name.matches("[A-Z][a-z]*\\.java"))
                .hasSizeLessThan(names.size() / 5);
    }

    /** A plugin's class loader sees nothing else. */
    @Test
    void thePluginInterfaceNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAPackage(ROOT + ".plugin")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(ROOT + ".plugin", "java..", "org.jspecify..")
                .check(MAIN);
    }

    /** NullAway checks only what is marked. */
    @Test
    void everyPackageIsNullMarked() {
        assertThat(MAIN.stream().map(JavaClass::getPackage).distinct())
                .isNotEmpty()
                .filteredOn(javaPackage -> !javaPackage.isAnnotatedWith(NullMarked.class))
                .as("packages without a @NullMarked package-info.java")
                .isEmpty();
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            return files.filter(file -> file.getFileName().toString().matches("\\w+\\.java"))
                    .toList();
        }
    }

    private static void assertOnlyUsers(Class<?> type, String user) {
        noClasses()
                .that()
                .resideOutsideOfPackages(ROOT + "." + user + "..", type.getPackageName())
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(type)
                .check(MAIN);
    }

    private static void assertConfined(String library, String... owners) {
        noClasses()
                .that()
                .resideOutsideOfPackages(patterns(Set.of(owners)))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(MAIN);
    }

    private static Set<String> reachableFrom(String name) {
        Set<String> reachable = new TreeSet<>(Set.of(name));
        MAY_IMPORT.get(name).forEach(next -> reachable.addAll(reachableFrom(next)));
        return reachable;
    }

    private static String[] patterns(Set<String> names) {
        return names.stream().map(name -> ROOT + "." + name + "..").toArray(String[]::new);
    }
}
