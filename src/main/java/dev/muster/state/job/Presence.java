package dev.muster.state.job;

import dev.muster.state.SmallMap;
import dev.muster.state.cluster.TaskState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one job has on one node. */
public final class Presence {
    public @Nullable String nodeName;
    /** By group. */
    public Map<String, Integer> serving = new SmallMap<>();

    /** By group. */
    public Map<String, Integer> reserved = new SmallMap<>();

    /** By group: the serving tasks that are not reserved, and have not yet served for {@code minUptime}. */
    public Map<String, Integer> warmingUp = new SmallMap<>();

    /** Of a service or batch job: the tasks that count towards its status. */
    public Map<TaskState, Integer> counted = new SmallMap<>();

    /** Of a system or sysbatch job: each group's newest task, unless it was stopped on purpose. */
    public Map<String, TaskState> newest = new SmallMap<>();

    /** Of a system or sysbatch job: all its tasks. */
    public Map<Allocation, Integer> allocations = new SmallMap<>();

    /** Of a system or sysbatch job: why a group does not serve, if it has a task that has not ended. */
    public Map<String, Outage> outages = new SmallMap<>();

    /** Of a system or sysbatch job: the tasks that their schedule has paused, by group. */
    public Map<String, Integer> paused = new SmallMap<>();

    /** Of a system or sysbatch job: the tasks that have never started, by group. */
    public Map<String, Integer> notStarted = new SmallMap<>();

    /** Of the tasks that count towards its status. */
    public Map<Explanation, Integer> explanations = new SmallMap<>();

    /** The running tasks that a check keeps from serving, by the check's name. */
    public Map<String, Integer> failingChecks = new SmallMap<>();

    /** The serving tasks whose check results are unknown, by group. */
    public Map<String, Integer> unknownChecks = new SmallMap<>();

    /** The serving tasks whose checks nobody polls, by group. */
    public Map<String, Integer> unseenChecks = new SmallMap<>();

    /** The tasks that do not serve yet and have shown no fault, by group. */
    public Map<String, Integer> starting = new SmallMap<>();

    /** Of a service: the other tasks that run and do not serve, by group. */
    public Map<String, Integer> ailing = new SmallMap<>();

    /** Of a system job: how long each group's last timed task here took from its creation to serving. */
    public Map<String, Long> millisToServe = new SmallMap<>();

    /** Of a system job: whether a task here had run, and was already stopped when it was first seen. */
    public boolean ranUnseen;

    public boolean isEmpty() {
        return counted.isEmpty() && allocations.isEmpty();
    }
}
