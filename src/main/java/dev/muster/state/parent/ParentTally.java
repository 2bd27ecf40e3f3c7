package dev.muster.state.parent;

import dev.muster.state.SmallMap;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.cluster.Schedule;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sums over a parent's children, and the state of the parent's rules. */
public final class ParentTally {
    public @Nullable JobId id;

    /** The job that launched this one. */
    public @Nullable String grandparent;

    public int pending;
    public int running;
    public Map<Outcome, OutcomeTally> outcomes = new HashMap<>();

    /** Whether the parent's own job exists and launches children, which keeps its row. */
    public boolean launching;

    /** Whether its children are batch jobs, whose failure raises {@code batch-failed}. */
    public boolean alerts;

    /** Failures up to this time no longer count, because the parent was stopped or removed then. */
    public long withdrawn = Long.MIN_VALUE;

    /** Failures that ended at or after this time are open: no success has cleared them. */
    public long openFailuresSince = Long.MAX_VALUE;

    /** The latest creation time among the children that have succeeded. */
    public long newestSuccessCreated = Long.MIN_VALUE;

    /** When something last happened to it. Without children it is forgotten a retention later. */
    public long lastActive;

    /** Null unless the parent launches children by an enabled schedule. */
    public @Nullable Schedule schedule;

    /** Whether it has a schedule that is disabled, and so is periodic all the same. */
    public boolean scheduleDisabled;

    /** Launches up to this time are not missed: the schedule was not known, or Muster could not have seen them. */
    public long watchedSince;

    /** Whether a source is out of contact or catching up, so that a missing child proves nothing. */
    public boolean unwatched;

    /** When a child last appeared or ended. A launch up to then has brought one, or was skipped for one that ran. */
    public long lastChild;

    /** Since when a launch or a success is missing. */
    public @Nullable Long overdueSince;
    /** The meta of the parent's own job. */
    public Map<String, String> meta = Map.of();

    /** The meta of the child that failed last, or else of the latest child. A job set has no meta of its own. */
    public Map<String, String> childMeta = Map.of();

    public @Nullable Episode batchFailed;
    public Map<Rule, Episode> episodes = new SmallMap<>();

    /** The next deadline of the parent or its rules. */
    public long due = Long.MAX_VALUE;
}
