package dev.muster.state.node;

import dev.muster.state.cluster.Resources;
import dev.muster.state.source.NodeName;
import dev.muster.state.violation.Episode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is active on a node, and the state of the node's rules. */
public final class NodeTally {
    public String id = "";

    /** The jobs with an active task, sorted, as every row of the node lists them. */
    public List<JobCount> jobs = new ArrayList<>();

    /** How their counts have changed since the last judgement. */
    public Map<String, Integer> unjudged = new HashMap<>();

    /** The active tasks that hold devices, oldest first. */
    public List<NodeTask> holders = new ArrayList<>();

    /** The keys of the active tasks that a planned shutdown may end. */
    public List<String> expendable = new ArrayList<>();

    /** The sum of what the active tasks hold. */
    public Resources allocated = Resources.NONE;

    /** The earliest time of a report of the node. */
    public @Nullable Long firstReported;

    /** The devices that have a row. */
    public List<String> devices = new ArrayList<>();

    /** When to forget the node's deletion. */
    public long deletionExpires;

    /** When the device sample stops being recent. */
    public long sampleExpires;

    /** Whether it took new work at the last judgement; null before the first. */
    public @Nullable Boolean eligibleBefore;

    /** Whether all its active tasks were expendable at the last judgement; null before the first. */
    public @Nullable Boolean idleBefore;

    /** The jobs whose task was lost here a moment ago, and when. A sender may report that before the node. */
    public Map<String, Long> justLost = new HashMap<>();

    /** When it lately went down unplanned, oldest first. */
    public List<Long> wentDown = new ArrayList<>();

    /** Whether it is down or disconnected, as of the last judgement. */
    public boolean down;

    /** When it went down; 0 if it is up. */
    public long downSince;

    /** When {@code shutdownGrace} began: when it went down, or at a restore of state that did not say. */
    public long excusedSince;

    /** When it last ceased to be down. */
    public long upSince;

    /** Whether it went down in a planned shutdown. */
    public boolean switchedOff;

    /** The jobs that were active just before the {@code node-down} episode began. */
    public List<String> jobsLost = new ArrayList<>();

    /** The clock time by which each stopping task will have been killed, by the task's key. */
    public Map<String, Long> killDeadlines = new HashMap<>();

    /** The ready node of the same name that was last announced. */
    public @Nullable NodeName namesake;

    /** The id of the rebuilt node that has taken its place while it is down. */
    public @Nullable String replacedBy;

    /** The drivers that it had and has lost, and when. */
    public Map<String, Long> lostDrivers = new HashMap<>();

    /** What {@code coverage} was last told; null if nothing yet. */
    public @Nullable NodeStanding standing;

    public @Nullable Episode nodeUnhealthy;
    public @Nullable Episode nodeDown;
    public Map<String, Episode> unhealthy = new HashMap<>();

    /** The next deadline of the node or its rules. */
    public long due = Long.MAX_VALUE;
}
