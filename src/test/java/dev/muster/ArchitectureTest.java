package dev.muster;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The package table of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.muster");
    private static final String ANNOTATIONS_AND_JDK = "java. javax. org.jspecify io.soabase";

    @ParameterizedTest
    @CsvSource({
        "state,     '',                              ''",
        "model,     state,                           ''",
        "rules,     state model,                     com.google.re2j",
        "format,    state model,                     com.fasterxml",
        "config,    state model rules format,        org.yaml org.apache.commons.text",
        "serial,    state,                           org.apache.flink",
        "pipeline,  state model rules format config serial, org.apache.flink",
        "connector, state model format config serial,       org.apache.flink org.apache.kafka com.fasterxml org.bouncycastle org.slf4j",
        "view,      state model rules format config, org.apache.kafka com.fasterxml io.prometheus com.sun.net.httpserver"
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
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(SOURCE);
    }

    @ParameterizedTest
    @CsvSource({"nomad, connector.nomad", "aurora, ''", "armada, ''", "peloton, ''", "muster, ''"})
    void shouldKeepASchedulersVocabularyInItsPackage(String scheduler, String alsoUsedBy) {
        String own = "dev.muster.format." + scheduler;

        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(own, "dev.muster.format", "dev.muster." + alsoUsedBy)
                .check(SOURCE);
    }

    private static Stream<String> words(String text) {
        return Arrays.stream(text.strip().split(" +"));
    }
}
