package dev.muster.scheduler.nomad.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.cron.Launches;
import dev.muster.input.update.Update;
import dev.muster.job.Rig;
import dev.muster.state.cluster.Schedule;
import dev.muster.testing.Child;
import dev.muster.testing.NomadCluster;
import dev.muster.testing.NomadJob;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** Holds Muster's reading of cron expressions against the next launch that a real Nomad plans. */
class NomadScheduleIT {
    private static final List<String> CRONS = List.of(
            "3-59/15 4 * * *",
            "7 5 4 * * * *",
            "5 4 * * * 2090",
            "0 0 29 2 *",
            "0 0 */10 * *",
            "0 0 1 jun-July ?",
            "0 9 * * MON,Friday",
            "0 9 * 5 7",
            "0 9 * 5 5-7",
            "0 9 1-7 2 2",
            "0 9 * 3 */3",
            "0 0 L 2 *",
            "0 0 15,L * *",
            "0 0 * * 5L",
            "0 0 * * 0L",
            "0 0 1W 8 *",
            "0 0 LW 10 *",
            "0 0 * * 5#2",
            "0 0 * * sun#5",
            "@weekly",
            "@yearly",
            "30 1-3 * 3 0L",
            "30 2 * 10 0L");

    @Test
    void shouldExpectTheLaunchThatNomadPlans() {
        try (NomadCluster nomad = NomadCluster.builder().start()) {
            ObjectNode job = nomad.parse(NomadJob.of("cron", "batch").hcl());
            for (String cron : CRONS) {
                job.putObject("Periodic")
                        .put("Enabled", true)
                        .put("SpecType", "cron")
                        .put("Spec", cron)
                        .put("TimeZone", "Europe/Berlin");
                Launches launches = Launches.of(new Schedule(List.of(cron), "Europe/Berlin", true));

                long before = launches.after(System.currentTimeMillis());
                String planned = nomad.put("/v1/job/cron/plan", "{\"Job\":" + job + "}")
                        .get("NextPeriodicLaunch")
                        .asText();
                long after = launches.after(System.currentTimeMillis());

                assertThat(OffsetDateTime.parse(planned).toInstant().toEpochMilli())
                        .as(cron)
                        .isIn(before, after);
            }
        }
    }

    @Test
    void shouldPageNobodyForADailyJobWhoseChildrenWereCollectedBeforeTheStart() throws Exception {
        Instant next = Instant.now().plus(Duration.ofHours(22)).truncatedTo(ChronoUnit.HOURS);
        try (NomadCluster nomad = NomadCluster.builder().clients("a").start()) {
            ObjectNode job =
                    nomad.parse(NomadJob.of("daily", "batch").running("exit 0").hcl());
            job.putObject("Periodic")
                    .put("Enabled", true)
                    .put("SpecType", "cron")
                    .put("Spec", "0 " + next.atOffset(ZoneOffset.UTC).getHour() + " * * *");
            nomad.register(job);
            nomad.put("/v1/job/daily/periodic/force", "");
            Awaitility.await().atMost(Child.PATIENCE).until(() -> {
                nomad.put("/v1/system/gc", "");
                return nomad.get("/v1/jobs").size() == 1;
            });

            try (Watcher watcher = Watcher.of(nomad.url(), Map.of())) {
                watcher.awaitCaughtUp();
                List<Update> seen = watcher.all(update -> update);
                Instant now = Instant.now();

                assertThat(Rig.follow(seen, now, next).rows("sla-violations")).isEmpty();
                assertThat(Rig.follow(seen, now, next.plus(Duration.ofMinutes(11)))
                                .rows("sla-violations"))
                        .extracting(row -> row.get("rule").asText())
                        .containsExactly("overdue");
            }
        }
    }
}
