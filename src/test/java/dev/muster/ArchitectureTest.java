package dev.muster;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The package table of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.muster");
    private static final String ANNOTATIONS_AND_JDK = "java. javax. org.jspecify io.soabase";

    @ParameterizedTest
    @CsvSource({
        "state,     '',                              ''",
        "output.row, state, ''",
        "input.update, state output.row, ''",
        "rules, state input.update output.row,                     com.google.re2j",
        "input, state output.row, com.fasterxml",
        "output, state input, com.fasterxml",
        "scheduler, state input output, com.fasterxml",
        "scheduler.nomad.live, state input output scheduler config connector, org.apache.flink com.fasterxml org.bouncycastle org.slf4j",
        "config,    state input output rules scheduler,        org.yaml org.apache.commons.text",
        "serial,    state,                           org.apache.flink",
        "runtime, state input.update output rules scheduler serial, org.apache.flink",
        "job, state input.update output rules scheduler serial config runtime connector, org.apache.flink org.slf4j",
        "connector, state input output scheduler config serial,       org.apache.flink org.apache.kafka com.fasterxml org.bouncycastle org.slf4j",
        "view,      state input output rules scheduler config, org.apache.kafka com.fasterxml io.prometheus com.sun.net.httpserver"
    })
    void shouldUseOnlyWhatTheTableAllows(String layer, String layers, String libraries) {
        String[] allowed = Stream.concat(
                        words(layer + " " + layers).map(name -> "dev.muster." + name),
                        words(libraries + " " + ANNOTATIONS_AND_JDK))
                .map(name -> name.replaceAll("\\.$", "") + "..")
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage("dev.muster." + layer + "..")
                .and()
                .resideOutsideOfPackage(layer.equals("scheduler") ? "..live" : "none")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({"nomad, scheduler.nomad.live", "aurora, ''", "armada, ''", "peloton, ''", "muster, ''"})
    void shouldKeepASchedulersVocabularyInItsPackage(String scheduler, String alsoUsedBy) {
        String own = "dev.muster.scheduler." + scheduler;

        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(own, "dev.muster.scheduler", "dev.muster." + alsoUsedBy)
                .check(SOURCE);
    }

    private static Stream<String> words(String text) {
        return Arrays.stream(text.strip().split(" +"));
    }
}
