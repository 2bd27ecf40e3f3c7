package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.ChildAlertLimit.LIMIT;
import static dev.muster.connector.alertmanager.Episodes.firing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.serial.CompactType;
import dev.muster.state.cluster.JobId;
import dev.muster.state.violation.Finding;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.state.violation.ViolationBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChildAlertLimitTest {
    /** What fires after the limit, by label set. */
    private final Map<String, Violation> alerts = new HashMap<>();

    private KeyedOneInputStreamOperatorTestHarness<String, Violation, Violation> harness;

    @BeforeEach
    void start() throws Exception {
        open(null);
    }

    @AfterEach
    void stop() throws Exception {
        harness.close();
    }

    @Test
    void shouldCountTheRestOnTheParentUntilNoneIsLeft() throws Exception {
        send(children(0, 25));
        assertThat(jobs()).hasSize(LIMIT);
        assertThat(overflows()).singleElement().satisfies(overflow -> {
            assertThat(overflow.subject().job()).isEqualTo("export");
            assertThat(overflow.finding().summary())
                    .isEqualTo("Children of shop/export have 5 pending violations without an alert."
                            + " The last to fire: since 24");
        });

        resolve(children(20, 24));
        assertThat(counted()).isEqualTo(1);

        resolve(children(24, 25));
        assertThat(overflows()).isEmpty();
        assertThat(jobs()).hasSize(LIMIT);
    }

    @Test
    void shouldKeepTheCountInTheSummaryWhenAChildsFindingChanges() throws Exception {
        send(children(0, 21));
        send(List.of(ViolationBuilder.builder(children(20, 21).get(0))
                .present(Finding.of("now").build())
                .build()));

        assertThat(overflows())
                .singleElement()
                .satisfies(overflow -> assertThat(
                                Episodes.alert(overflow).annotations().get("summary"))
                        .startsWith("Children of shop/export have 1 "));
    }

    @Test
    void shouldHandOutFreePlacesOnlyOnceTheOverflowHasEnded() throws Exception {
        send(children(0, 21));
        resolve(children(0, 20));
        send(children(21, 22));
        assertThat(jobs()).isEmpty();
        assertThat(counted()).isEqualTo(2);

        resolve(children(20, 22));
        send(children(22, 23));
        assertThat(jobs()).containsExactly("export/22");
    }

    @Test
    void shouldSayThatAnAlertIsClearingAndOfAnOverflowOnlyOnceAllItsChildrenAre() throws Exception {
        send(children(0, 22));
        send(List.of(child(0).until(50L).build(), child(20).until(50L).build()));
        assertThat(alerts.get(Alert.key(child(0).build())).until()).isEqualTo(50);
        assertThat(overflows()).extracting(Violation::until).containsOnlyNulls();

        send(List.of(child(21).until(60L).build()));
        assertThat(overflows()).extracting(Violation::until).containsExactly(60L);
        assertThat(counted()).isEqualTo(2);

        send(children(20, 21));
        assertThat(overflows()).extracting(Violation::until).containsOnlyNulls();
    }

    @Test
    void shouldKeepOwnersAndSeveritiesApart() throws Exception {
        send(children(0, 22));
        send(List.of(
                child(22).labels(Map.of("team", "billing")).build(),
                child(23).severity("critical").build()));

        assertThat(overflows())
                .extracting(
                        Violation::severity,
                        overflow -> overflow.labels().get("team"),
                        overflow -> overflow.annotations().get("count"))
                .containsExactlyInAnyOrder(tuple("warning", null, "2"), tuple("warning", "billing", "1"));
        assertThat(jobs()).hasSize(LIMIT + 1).contains("export/23");
    }

    @Test
    void shouldPassEveryAlertOfAPagingRule() throws Exception {
        send(IntStream.range(0, 2 * LIMIT)
                .mapToObj(number -> child(number).rule(Rule.AVAILABILITY).build())
                .toList());

        assertThat(jobs()).hasSize(2 * LIMIT);
        assertThat(overflows()).isEmpty();
    }

    @Test
    void shouldLimitEachRuleAndParentByItselfAndLeaveTheParentsOwnAlertAlone() throws Exception {
        send(children(0, 21));
        send(List.of(
                child(21).rule(Rule.CRASH_LOOP).build(),
                child(22).parent("import").build(),
                firing(Rule.PENDING, Subject.of(new JobId("shop", "export")).build(), 0)));
        assertThat(counted()).isEqualTo(1);

        resolve(children(20, 21));
        assertThat(jobs()).hasSize(LIMIT + 3).contains("export", "export/21", "export/22");
    }

    @Test
    void shouldWithdrawWhatFiredBeforeItsParentWasKnown() throws Exception {
        send(IntStream.range(0, 100)
                .mapToObj(number -> child(number).parent(null).build())
                .toList());
        assertThat(jobs()).hasSize(100);

        send(children(0, 100));
        assertThat(jobs()).hasSize(LIMIT);
        assertThat(counted()).isEqualTo(80);
    }

    @Test
    void shouldAccountForEveryChildAcrossRepeatsAndRestoresAndThenKeepNothing() throws Exception {
        Random random = new Random(23);
        List<Violation> open = new ArrayList<>();
        for (int step = 0; step < 2000 || !open.isEmpty(); step++) {
            boolean growing = step < 2000 && step % 400 < 200;
            if (step < 2000 && (open.isEmpty() || random.nextInt(4) < (growing ? 3 : 1))) {
                open.add(child(step).labels(Map.of("team", "t" + step % 3)).build());
                send(List.of(open.get(open.size() - 1), open.get(random.nextInt(open.size()))));
            } else {
                resolve(List.of(open.remove(random.nextInt(open.size()))));
            }
            if (step % 500 == 150) {
                OperatorSubtaskState state = harness.snapshot(step, step);
                harness.close();
                open(state);
            }
            assertThat(jobs()).hasSizeLessThanOrEqualTo(LIMIT).hasSize(open.size() - counted());
        }

        assertThat(alerts).isEmpty();
        assertThat(harness.numKeyedStateEntries()).isZero();
    }

    private static ViolationBuilder child(int number) {
        Subject subject = Subject.of(new JobId("shop", "export/" + number)).build();
        return ViolationBuilder.builder(firing(Rule.PENDING, subject, number)).parent("export");
    }

    private static List<Violation> children(int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> child(i).build()).toList();
    }

    private void open(@Nullable OperatorSubtaskState state) throws Exception {
        harness = new KeyedOneInputStreamOperatorTestHarness<>(
                new KeyedProcessOperator<>(new ChildAlertLimit()), ChildAlertLimit::key, Types.STRING);
        harness.setup(CompactType.of(Violation.class).createSerializer(new SerializerConfigImpl()));
        if (state != null) {
            harness.initializeState(state);
        }
        harness.open();
    }

    private void send(List<Violation> violations) throws Exception {
        for (Violation violation : violations) {
            harness.processElement(violation, 0);
        }
        harness.extractOutputValues()
                .forEach(each -> alerts.compute(Alert.key(each), (key, old) -> each.firing() ? each : null));
        harness.getOutput().clear();
    }

    private void resolve(List<Violation> violations) throws Exception {
        send(violations.stream().map(Episodes::resolved).toList());
    }

    private List<String> jobs() {
        return alerts.values().stream()
                .filter(alert -> !alert.labels().containsKey("overflow"))
                .map(alert -> alert.subject().job())
                .toList();
    }

    private List<Violation> overflows() {
        return alerts.values().stream()
                .filter(alert -> alert.labels().containsKey("overflow"))
                .toList();
    }

    private int counted() {
        return overflows().stream()
                .mapToInt(overflow -> Integer.parseInt(overflow.annotations().get("count")))
                .sum();
    }
}
