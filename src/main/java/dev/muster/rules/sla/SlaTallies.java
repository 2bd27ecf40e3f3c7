package dev.muster.rules.sla;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.row.SlaRow;
import dev.muster.log.row.SlaRowBuilder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.sla.SlaTally;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sums of one group's day. */
final class SlaTallies {
    /**
     * Rounds times to serve into histogram buckets, which unlike percentiles can be summed over days. A bucket is 1 s
     * wide up to 100 s, and at most 10% above.
     */
    private static final MathContext BUCKET = new MathContext(2, RoundingMode.CEILING);

    private SlaTallies() {}

    static SlaTally empty(JobId job, String group) {
        SlaTally tally = new SlaTally();
        tally.job = job;
        tally.group = group;
        return tally;
    }

    static SlaTally nextDay(SlaTally ended) {
        SlaTally tally = empty(requireNonNull(ended.job), ended.group);
        setSample(tally, ended.sample);
        tally.windows = ended.windows;
        tally.inMaintenance = ended.inMaintenance;
        tally.summedTo = ended.summedTo;
        return tally;
    }

    /** Returns whether that has changed the labels of the group's alert. */
    static boolean setSample(SlaTally tally, @Nullable GroupSample sample) {
        tally.sample = sample;
        if (sample == null) {
            return false;
        }
        String severity = requireNonNullElse(sample.severity(), "");
        boolean relabelled =
                !severity.equals(tally.severity) || !sample.labels().equals(tally.labels);
        tally.objective = sample.objective();
        tally.labels = sample.labels();
        tally.severity = severity;
        return relabelled;
    }

    static boolean isShort(SlaTally tally) {
        return tally.sample != null
                && (tally.sample.down() || !tally.sample.missing().isEmpty());
    }

    /** Adds the measured time since the last call, in all of which the group stood as its sample says. */
    static void sumUpTo(SlaTally tally, long measuredMillis) {
        long millis = measuredMillis - tally.summedTo;
        tally.summedTo = measuredMillis;
        GroupSample sample = tally.sample;
        if (sample != null && millis > 0) {
            tally.measuredMillis += millis;
            tally.downMillis += sample.down() && !tally.inMaintenance ? millis : 0;
            tally.maintenanceMillis += sample.down() && tally.inMaintenance ? millis : 0;
            tally.startingMillis += sample.starting() ? millis : 0;
            tally.overBudgetMillis += sample.overBudget() ? millis : 0;
            tally.outageMillis += sample.outage() ? millis : 0;
            tally.wantedMillis += millis * sample.wanted();
            sample.missing().forEach((cause, count) -> tally.missingMillis.merge(cause, millis * count, Long::sum));
        }
    }

    static void addTimeToServe(SlaTally tally, long millis) {
        BigDecimal seconds = seconds(millis).setScale(0, RoundingMode.CEILING);
        tally.secondsToServe.merge(seconds.round(BUCKET).longValue(), 1, Integer::sum);
    }

    /** A day has no row if nothing was measured in it and nothing fired. */
    static Optional<SlaRow> row(SlaTally tally, LocalDate day, boolean closed) {
        if (tally.measuredMillis == 0 && tally.incidents == 0) {
            return Optional.empty();
        }
        JobId job = requireNonNull(tally.job);
        Map<String, BigDecimal> missing = new HashMap<>();
        tally.missingMillis.forEach((cause, millis) -> missing.put(cause, seconds(millis)));
        return Optional.of(SlaRowBuilder.builder()
                .namespace(job.namespace())
                .job(job.job())
                .group(tally.group)
                .day(day)
                .closed(closed)
                .measuredSeconds(seconds(tally.measuredMillis))
                .downSeconds(seconds(tally.downMillis))
                .startingSeconds(seconds(tally.startingMillis))
                .maintenanceSeconds(seconds(tally.maintenanceMillis))
                .overBudgetSeconds(seconds(tally.overBudgetMillis))
                .outageSeconds(seconds(tally.outageMillis))
                .wantedSeconds(seconds(tally.wantedMillis))
                .missingSeconds(missing)
                .incidents(tally.incidents)
                .secondsToServe(Map.copyOf(tally.secondsToServe))
                .objective(tally.objective)
                .labels(tally.severity.isEmpty() ? null : tally.labels)
                .build());
    }

    /** Whole seconds are written without a fraction. */
    private static BigDecimal seconds(long millis) {
        return millis % 1000 == 0 ? BigDecimal.valueOf(millis / 1000) : BigDecimal.valueOf(millis, 3);
    }
}
