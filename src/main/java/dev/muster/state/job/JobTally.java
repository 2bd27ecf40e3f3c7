package dev.muster.state.job;

import dev.muster.state.SmallMap;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.parent.Child;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sums over a job's tasks, and the state of the job's rules. */
public final class JobTally {
    public @Nullable JobId id;

    public Map<TaskState, Integer> states = new SmallMap<>();
    public Map<String, GroupTally> groups = new SmallMap<>();
    public RunTally runs = RunTally.EMPTY;

    /** When the last of its tasks ended. */
    public @Nullable Instant lastEnded;

    /** Tasks that have a node. */
    public int placed;

    /**
     * The number of task records, tombstones included, and remembered requests. The key's state is kept until it is 0.
     */
    public int records;

    /** The job's latest deletion, also if it has been registered again since. */
    public @Nullable Stamp deletion;

    /** Tasks that were not updated after this time count as deleted with the job. */
    public @Nullable Instant purgedTo;

    /** When to forget that deletion. */
    public long deletionExpires;

    /** The earliest time of a report of the job. */
    public @Nullable Long firstReported;

    /**
     * Set by the migration if release 0.1.0 had already written the outcome {@code cancelled}, so that it does not turn
     * into {@code failed}. Cleared when the job runs again.
     */
    public boolean endedCancelled;

    /** The newest report of the job as not ended. */
    public @Nullable Stamp alive;

    /** Reports of the job as ended that are newer than {@link #alive}, oldest first. The first says when it ended. */
    public List<Stamp> endings = new ArrayList<>();

    /** Whether it is or was a system or sysbatch job. From then on {@code by-system-job} writes its rows on nodes. */
    public boolean covered;

    /** Whether {@code sla-stats} was disabled when the job was last refreshed, to detect a change of that setting. */
    public boolean unmeasured;

    /** The same for {@code runs}. */
    public boolean unrecorded;

    /** The node attributes that {@code coverage} was last told it names. */
    public List<String> nodeAttributes = List.of();

    /** The last value sent to {@code by-parent}, to send only changes. */
    public @Nullable Child child;

    /** Its updates as of the last judgement; null if there is nothing to say of them. */
    public @Nullable UpdateWatch updates;

    /** Whether it had to run when it was last reported, which a removal does not say. */
    public boolean required;

    public Map<Rule, Episode> episodes = new SmallMap<>();

    /** The next deadline of the job, its tasks or its rules. */
    public long due = Long.MAX_VALUE;

    /** The parent of a job that was removed, for the runs that end after that. */
    public @Nullable String formerParent;

    /** Whether the journal's last line of the job has an older stamp than its record. */
    public boolean stampDeferred;
}
