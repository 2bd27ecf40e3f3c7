package dev.muster.view.backtest;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.log.read.FiredEpisodes;
import dev.muster.log.read.JournalFiles;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.Policy;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobId;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * What to replay for a backtest, and what to hold the result against.
 *
 * @param snapshot when the replay starts from one; null if the journal has all that the run read
 * @param real the episodes that fired
 */
public record Backtest(Endpoint.Journal journal, @Nullable Instant snapshot, Scope scope, List<ViolationRow> real) {
    /**
     * Works out which files cover a period, and which parts of it they cannot judge.
     *
     * @throws BadSetting if the policy needs something that the journal lacks
     * @throws IOException with a message for people
     */
    public static Backtest plan(Path output, Policy policy, Instant since, Instant until) throws IOException {
        Duration warmUp = Scope.warmUp(policy);
        // What a run learns of a job, such as its last success, it keeps for about a retention.
        Duration leadIn = warmUp.compareTo(policy.retention()) > 0 ? warmUp : policy.retention();
        JournalFiles files = JournalFiles.covering(output, since.minus(leadIn), until);
        if (files.episodesSince() == null) {
            throw new IOException("there is nothing to compare with: the setting streams leaves out sla-violations");
        }
        Scope scope = Scope.of(since, until);
        String noJournal = "the journal does not go back that far";
        if (files.snapshot() == null) {
            scope = scope.without(since, files.input().from(), noJournal);
        } else {
            scope = scope.from(files.snapshot(), noJournal)
                    .from(files.snapshot().plus(warmUp), "waits and excuses may have begun before the journal");
        }
        for (String key : policy.metaKeys().all()) {
            Long named = files.metaKeys().get(key);
            if (named == null) {
                throw new BadSetting("the settings name the meta key " + key
                        + ", which the journal lacks: it holds only the keys that the run's own settings name");
            }
            scope = scope.from(Instant.ofEpochMilli(named), "the journal lacks the meta key " + key);
        }
        scope = scope.from(files.episodesSince(), "the folder lacks the episodes that fired");
        if (!scope.settled().isBefore(until)) {
            throw new IOException("nothing can be judged yet: the journal ends at " + SummaryText.time(until)
                    + ", and until " + SummaryText.time(scope.settled()) + " " + scope.lastReason());
        }
        return new Backtest(files.input(), files.snapshot(), scope, FiredEpisodes.read(output, since));
    }

    /**
     * Holds the replay's episodes against the real ones.
     *
     * @param replayed the folder that the replay has written
     * @param blindness at each time at which it changed, whether the run was blind from then on
     * @param launchesSeen by periodic job of the snapshot, its second launch after that
     */
    public Comparison compare(Path replayed, NavigableMap<Instant, Boolean> blindness, Map<JobId, Instant> launchesSeen)
            throws IOException {
        Scope seen = scope.withLaunchesSeen(launchesSeen);
        for (Map.Entry<Instant, Boolean> change : blindness.entrySet()) {
            if (change.getValue()) {
                seen = seen.without(
                        change.getKey(), blindness.higherKey(change.getKey()), "Muster was blind or stopped");
            }
        }
        return Comparison.of(real, FiredEpisodes.read(replayed, scope.since()), seen);
    }
}
