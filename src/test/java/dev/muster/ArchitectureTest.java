package dev.muster;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.core.domain.properties.HasParameterTypes.Predicates.rawParameterTypes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.PackageMatcher;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.muster.cli.Main;
import dev.muster.contract.Manual;
import dev.muster.job.MusterJob;
import dev.muster.job.Pipeline;
import dev.muster.local.ClusterNameCheck;
import dev.muster.rules.DeadlineQueue;
import dev.muster.rules.RuleContext;
import dev.muster.rules.Store;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobBuilder;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskBuilder;
import dev.muster.state.job.Presence;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the code to the package table of docs/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());
    private static final List<List<String>> TABLE =
            Manual.page("architecture.md").rows("Package");
    private static final List<String> LAYERS =
            TABLE.stream().map(row -> row.get(0).strip().replace("`", "")).toList();
    private static final Map<String, String> LAYER_BY_PACKAGE = new HashMap<>();

    static List<String> layers() {
        return LAYERS;
    }

    static Stream<String> schedulers() {
        return SOURCE.getPackage("dev.muster.scheduler").getSubpackages().stream()
                .map(own -> own.getName());
    }

    @Test
    void shouldHaveARowForEveryClass() {
        assertThat(SOURCE.stream().filter(type -> layerOf(type).isEmpty())).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("layers")
    void shouldUseOnlyWhatTheTableAllows(String layer) {
        List<String> row = TABLE.get(LAYERS.indexOf(layer));
        Set<String> usable = row.get(2).contains("all above")
                ? Set.copyOf(LAYERS.subList(0, LAYERS.indexOf(layer)))
                : Manual.code(row.get(2));
        String[] libraries = Stream.concat(
                        Manual.code(row.get(3)).stream(), Stream.of("java", "javax", "org.jspecify", "io.soabase"))
                .map(name -> name + "..")
                .toArray(String[]::new);

        classes()
                .that(in(Set.of(layer)))
                .should()
                .onlyDependOnClassesThat(in(Set.of(layer)).or(in(usable)).or(resideInAnyPackage(libraries)))
                .check(SOURCE);
    }

    @ParameterizedTest
    @MethodSource("schedulers")
    void shouldKeepASchedulersVocabularyInItsPackage(String own) {
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(own + "..", "dev.muster.scheduler")
                .check(SOURCE);
    }

    @Test
    void shouldShowNomadsNotesOnlyToItsDecoderAndTheirMigration() {
        classes()
                .that()
                .resideInAPackage("dev.muster.state.nomad")
                .should()
                .onlyHaveDependentClassesThat(resideInAnyPackage(
                                "dev.muster.state.nomad", "dev.muster.scheduler.nomad..", "dev.muster.upgrade..")
                        .or(belongToAnyOf(Job.class, JobBuilder.class, Task.class, TaskBuilder.class)))
                .check(SOURCE);
    }

    /** A tally's fields are public, for the serializer and for speed, so no other code may even see one. */
    @ParameterizedTest
    @CsvSource({
        "job.JobTally, rules.job",
        "job.GroupTally, rules.job",
        "node.NodeTally, rules.node",
        "parent.ParentTally, rules.parent",
        "sla.SlaTally, rules.sla"
    })
    void shouldShowATallyOnlyToItsStageAndTheMigrations(String tally, String owner) {
        classes()
                .that()
                .haveFullyQualifiedName("dev.muster.state." + tally)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage("dev.muster." + owner, "dev.muster.state..", "dev.muster.upgrade")
                .check(SOURCE);
    }

    @Test
    void shouldGiveAJobsRulesNoWayToStoreOrEmit() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.muster.rules.job.violation", "dev.muster.rules.job.view")
                .should()
                .dependOnClassesThat(belongToAnyOf(Store.class, DeadlineQueue.class, Presence.class))
                .orShould()
                .callMethodWhere(target(rawParameterTypes(describe(
                        "include a context",
                        types -> types.stream().anyMatch(type -> type.isEquivalentTo(RuleContext.class))))))
                .orShould()
                .callMethodWhere(target(owner(equivalentTo(RuleContext.class))))
                .check(SOURCE);
    }

    @Test
    void shouldLetOnlyTheWiringKnowOfEarlierReleases() {
        classes()
                .that()
                .resideInAPackage("dev.muster.upgrade")
                .should()
                .onlyHaveDependentClassesThat(resideInAnyPackage("dev.muster.upgrade")
                        .or(belongToAnyOf(Pipeline.class, MusterJob.class, ClusterNameCheck.class)))
                .check(SOURCE);
    }

    private static DescribedPredicate<JavaClass> in(Set<String> layers) {
        return describe("are in " + layers, type -> layers.contains(layerOf(type)));
    }

    /** The most specific row that covers a class, or the empty string. */
    private static String layerOf(JavaClass type) {
        return LAYER_BY_PACKAGE.computeIfAbsent(type.getPackageName(), ArchitectureTest::layerOfPackage);
    }

    private static String layerOfPackage(String name) {
        return !name.startsWith("dev.muster")
                ? ""
                : LAYERS.stream()
                        .filter(layer ->
                                PackageMatcher.of("dev.muster." + layer + "..").matches(name))
                        .max(Comparator.comparingInt(String::length))
                        .orElse("");
    }
}
