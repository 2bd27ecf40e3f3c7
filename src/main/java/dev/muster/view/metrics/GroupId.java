package dev.muster.view.metrics;

import dev.muster.state.cluster.JobId;

/** Names a group within its cluster. */
record GroupId(JobId job, String group) {}
