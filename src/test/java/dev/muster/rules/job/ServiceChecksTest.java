package dev.muster.rules.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.config.Settings;
import dev.muster.job.Rig;
import dev.muster.log.row.ClientStatusRow;
import dev.muster.log.row.DecisionRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.state.violation.Rule;
import dev.muster.testing.OneJob;
import dev.muster.testing.Output;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the rules make of check results, in Muster's own format. */
class ServiceChecksTest {
    private static final String PASSES = "\"checks\": [{\"name\": \"alive\", \"status\": \"passing\"}]";
    private static final String FAILS = PASSES.replace("passing", "failing");
    private static final String UNKNOWN = PASSES + ", \"checkResults\": \"unknown\"";
    private static final String LEADS =
            "\"checks\": [{\"name\": \"leader\", \"readiness\": true, \"status\": \"passing\"}]";
    private static final String FOLLOWS = LEADS.replace("passing", "failing");

    private static String line(int minute, String fields) {
        return "{\"time\": \"2026-01-01T10:%02d:00Z\", \"job\": \"db\", %s}".formatted(minute, fields);
    }

    private static String task(int minute, int instance, String checks) {
        return line(minute, """
                "kind": "task", "task": "t%d", "instance": %1$d, "node": "n%1$d", "state": "running", %s""".formatted(instance, checks));
    }

    private static OneJob service(Policy policy, String... checks) {
        OneJob job = new OneJob(policy).read(line(0, """
                "kind": "job", "groups": [{"count": 3, "maxUnavailable": 1}]"""));
        for (int i = 0; i < checks.length; i++) {
            job.read(task(0, i, checks[i]));
        }
        return job;
    }

    private static OneJob service(String... checks) {
        return service(Policy.DEFAULTS, checks);
    }

    @Test
    void shouldCountReadinessOnlyWhileNoInstancePasses() {
        OneJob job = service(FOLLOWS, FOLLOWS, LEADS);
        assertThat(job.group().available()).isEqualTo(3);
        assertThat(job.group().failingChecks()).isNull();

        job.read(task(10, 2, FOLLOWS), task(11, 0, FOLLOWS), task(12, 1, FOLLOWS));
        assertThat(job.group().available()).isZero();
        assertThat(job.runs()).allMatch(run -> !run.serving() && "failing check: leader".equals(run.message()));
        assertThat(job.violations())
                .singleElement()
                .asString()
                .contains("3 unhealthy on n0, n1 and n2 (failing check: leader)");

        job.read(task(13, 0, LEADS));
        assertThat(job.group().available()).isEqualTo(3);

        job.read(task(14, 0, "\"deleted\": true"));
        assertThat(job.group().available()).isZero();
    }

    @Test
    void shouldNotCountReadinessWhileAnInstanceHasNoResult() {
        assertThat(service(FOLLOWS, FOLLOWS, "\"checkResults\": \"unknown\"")
                        .group()
                        .available())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"group, 3, 0", "instance, 1, 0", "ignore, 3, 3"})
    void shouldFollowTheReadinessSetting(String mode, int withLeader, int without) {
        Policy policy = Settings.read(null, Map.of("rules.availability", Map.of("readiness", mode)))
                .policy();

        assertThat(service(policy, LEADS, FOLLOWS, FOLLOWS).group().available()).isEqualTo(withLeader);
        assertThat(service(policy, FOLLOWS, FOLLOWS, FOLLOWS).group().available())
                .isEqualTo(without);
    }

    @Test
    void shouldAllowNoDisruptionThatDependsOnAnUnknownResult() {
        assertThat(ask(service(PASSES, PASSES, PASSES), 0).allowed()).containsExactly(0);
        assertThat(ask(service(PASSES, PASSES, FAILS), 0).denied()).containsExactly(0);
        assertThat(ask(service(PASSES, PASSES, UNKNOWN), 0).retry()).containsExactly(0);
        assertThat(ask(service(PASSES, PASSES, UNKNOWN), 2).allowed()).containsExactly(2);
        assertThat(ask(service(PASSES, FAILS, UNKNOWN), 2).denied()).containsExactly(2);
    }

    private static DecisionRow ask(OneJob job, int instance) {
        job.read(line(1, """
                "kind": "disruption", "request": "r", "changes": [{"instance": %d, "reason": "maintenance"}]""".formatted(instance)));
        return job.rows(DecisionRow.class).get(0);
    }

    @Test
    void shouldNotCoverANodeWhereACheckFails() throws Exception {
        Output output = Rig.replayWhole(
                List.of(
                        line(0, "\"kind\": \"node\", \"node\": \"n0\""),
                        line(0, "\"kind\": \"job\", \"type\": \"system\", \"groups\": [{}]"),
                        task(0, 0, PASSES),
                        task(1, 0, FAILS),
                        line(5, "\"kind\": \"heartbeat\"")),
                "");

        assertThat(output.rows(ViolationRow.class))
                .extracting(
                        ViolationRow::rule,
                        episode -> episode.summary().contains("does not serve (failing check: alive)"))
                .containsExactlyInAnyOrder(tuple(Rule.COVERAGE, true), tuple(Rule.SYSTEM_OUTAGE, false));
        assertThat(output.rows(ClientStatusRow.class)).singleElement().satisfies(row -> {
            assertThat(row.covered()).isFalse();
            assertThat(row.failingChecks()).containsExactly("alive");
        });
    }
}
