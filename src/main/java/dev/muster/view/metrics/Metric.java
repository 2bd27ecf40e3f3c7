package dev.muster.view.metrics;

import java.util.Locale;

/** Every metric. Those whose names end in {@code _total} are counters; the rest are gauges. */
enum Metric {
    SOURCE_LIVE("1 if the cluster's data describes the present, otherwise 0."),
    SOURCE_AGE_SECONDS("The age of the cluster's data."),
    SOURCE_UNKNOWN_CHECKS("Tasks whose service checks the source cannot tell."),
    GROUP_DESIRED_INSTANCES("Instances that the group should have."),
    GROUP_AVAILABLE_INSTANCES("Instances of the group that serve."),
    GROUP_BUDGET_INSTANCES("Instances of the group that may be unavailable. Absent if there is no limit."),
    GROUP_DOWN("1 if the group of a service or system job is down, otherwise 0."),
    GROUP_OVER_BUDGET_SECONDS_TOTAL(
            "Time in which the group was down: over its budget without an excuse, or with nothing serving."
                    + " Maintenance windows are left out."),
    GROUP_RESTARTS_TOTAL("Restarts in place of the group's tasks."),
    GROUP_OOM_KILLS_TOTAL("Times that a task of the group ran out of memory."),
    COVERAGE_EXPECTED_NODES("Nodes on which a system or sysbatch job is expected."),
    COVERAGE_COVERED_NODES("Expected nodes on which each group of the job serves or has completed its work."),
    COVERAGE_NODES("Expected nodes of a system or sysbatch job, by its status there."),
    NODES("Nodes in a state."),
    NODE_STATE("1 for the state that the node is in."),
    BATCH_LAST_SUCCESS_TIMESTAMP_SECONDS("When a child of the job last succeeded, in Unix time."),
    BATCH_LAST_FAILURE_TIMESTAMP_SECONDS("When a child of the job last failed, in Unix time."),
    OPEN_VIOLATIONS("Open violations of a rule."),
    VIOLATION_FIRING("Open violations of a rule on one subject."),
    DEVICE_HEALTHY("1 if the node reports the device healthy, otherwise 0."),
    DEVICE_VALUE("A recent measurement of a device, in the unit of its driver.");

    private final String help;

    Metric(String help) {
        this.help = help;
    }

    String help() {
        return help;
    }

    @Override
    public String toString() {
        return "muster_" + name().toLowerCase(Locale.ROOT);
    }
}
