package dev.muster.view.backtest;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.log.read.FiredEpisodes;
import dev.muster.log.read.JournalFiles;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.rules.SummaryText;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/**
 * What to replay for a backtest, and what to hold the result against.
 *
 * @param real the episodes that fired
 */
public record Backtest(Endpoint.Journal journal, Period period, List<ViolationRow> real) {
    /**
     * Works out which files cover a period, and which parts of it they cannot judge.
     *
     * @throws BadSetting if the policy needs something that the journal lacks
     * @throws IOException with a message for people
     */
    public static Backtest plan(Path output, Policy policy, Instant since, Instant until) throws IOException {
        Duration warmUp = Period.warmUp(policy);
        // What a run learns of a job, such as its last success, it keeps for about a retention.
        Duration leadIn = warmUp.compareTo(policy.retention()) > 0 ? warmUp : policy.retention();
        JournalFiles files = JournalFiles.covering(output, since.minus(leadIn), until);
        if (files.episodesSince() == null) {
            throw new IOException("there is nothing to compare with: the setting streams leaves out sla-violations");
        }
        Period period = new Period(since, until, Instant.EPOCH, List.of());
        String noJournal = "the journal does not go back that far";
        if (files.snapshot() == null) {
            period = period.without(since, files.input().from(), noJournal);
        } else {
            period = period.from(files.snapshot(), noJournal)
                    .from(files.snapshot().plus(warmUp), "waits and excuses may have begun before the journal");
        }
        for (String key : policy.metaKeys().all()) {
            Long named = files.metaKeys().get(key);
            if (named == null) {
                throw new BadSetting("the settings name the meta key " + key
                        + ", which the journal lacks: it holds only the keys that the run's own settings name");
            }
            period = period.from(Instant.ofEpochMilli(named), "the journal lacks the meta key " + key);
        }
        period = period.from(files.episodesSince(), "the folder lacks the episodes that fired");
        if (!period.settled().isBefore(until)) {
            throw new IOException("nothing can be judged yet: the journal ends at " + SummaryText.time(until)
                    + ", and until " + SummaryText.time(period.settled()) + " " + period.lastReason());
        }
        return new Backtest(files.input(), period, FiredEpisodes.read(output, since));
    }

    /**
     * Holds the replay's episodes against the real ones.
     *
     * @param replayed the folder that the replay has written
     * @param blindness at each time at which it changed, whether the run was blind from then on
     */
    public Comparison compare(Path replayed, NavigableMap<Instant, Boolean> blindness) throws IOException {
        Period seen = period;
        for (Map.Entry<Instant, Boolean> change : blindness.entrySet()) {
            if (change.getValue()) {
                seen = seen.without(
                        change.getKey(), blindness.higherKey(change.getKey()), "Muster was blind or stopped");
            }
        }
        return Comparison.of(real, FiredEpisodes.read(replayed, period.since()), seen);
    }
}
