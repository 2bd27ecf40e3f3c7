package dev.muster.state.job;

import dev.muster.state.SmallMap;
import dev.muster.state.cluster.Outcome;
import dev.muster.state.sla.GroupSample;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sum of the contributions of a group's instances, and the state of the group's rules. */
public final class GroupTally {
    public int instances;
    public int serving;
    public int placed;
    public int paused;
    public int spare;
    public int wanted;
    public int retired;
    public int reserved;
    public int notStarted;
    public int displaced;
    public int surplus;
    public int looping;
    public int downAfterLoop;
    public int abandoned;
    public Map<Outage, Integer> outages = new SmallMap<>();
    public Map<Outcome, Integer> outcomes = new SmallMap<>();

    /** Its running tasks that a check keeps from serving, by the check's name. */
    public Map<String, Integer> failingChecks = new SmallMap<>();

    /** Its running tasks whose check results are unknown, and those whose checks nobody polls. */
    public int unknownChecks;

    public int unseenChecks;

    /** Its tasks that fail only a readiness check: those that serve all the same, and those that do not. */
    public int unreadyServing;

    public int unreadyDown;

    /** Whether all of those were judged as counting for want of a ready task; null if they may differ. */
    public @Nullable Boolean noneReady;

    /** By readiness check, the running tasks that pass it by current results. */
    public Map<String, Integer> passing = new SmallMap<>();

    /** By readiness check, since when all instances pass it together. */
    public Map<String, Long> allPassingSince = new SmallMap<>();

    /** The readiness checks that all instances have passed together for long enough, and so elect no leader. */
    public List<String> perInstanceChecks = List.of();

    /** The ids of the tasks that have failed such a check without a break since before a release. */
    public List<String> stillFailing = List.of();

    /** Of a service: bitmaps by instance number, of the instances that exist and of those that spend no budget. */
    public byte[] known = {};

    public byte[] steady = {};

    /** The number of instances that the bitmaps do not cover. */
    public int unmarked;

    /** The missing slots that have no instance, counted by cause and start time. See {@code Vacancies}. */
    public Map<Outage, Integer> vacancies = new SmallMap<>();

    /** The scale-ups whose grace period may still run, oldest first. */
    public List<ScaleUp> scaleUps = new ArrayList<>();

    /** The desired count at the last judgement. */
    public int desired;

    /** Whether fewer than that served at the last judgement. */
    public boolean isShort;

    /** When it was last complete; 0 if it has been short from its start. */
    public long shortSince;

    /** The last sample sent to the {@code sla} stage; null if the group is not being measured. */
    public @Nullable GroupSample sample;

    /** Null unless it is a service's and was short at the last judgement. */
    public @Nullable Downtime downtime;

    /** Of a service, at the last judgement; null if it was not meant to serve. */
    public @Nullable GroupState state;

    /** How long its last timed task took from its creation to serving. */
    public @Nullable Long millisToServe;

    public Map<Rule, Episode> episodes = new SmallMap<>();
}
