package dev.muster.state;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one job has on one node. */
public final class Presence {
    public @Nullable String nodeName;
    public int tasks;
    public int active;

    /** By group. */
    public Map<String, Integer> serving = new HashMap<>();

    /** By group. */
    public Map<String, Integer> reserved = new HashMap<>();

    /** Of a service or batch job: the tasks that count towards its status. */
    public Map<TaskState, Integer> counted = new HashMap<>();

    /** Of a system or sysbatch job: each group's newest task, unless it was stopped on purpose. */
    public Map<String, TaskState> newest = new HashMap<>();

    /** Of a system or sysbatch job: all its tasks. */
    public Map<Allocation, Integer> allocations = new HashMap<>();
}
