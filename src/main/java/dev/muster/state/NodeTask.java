package dev.muster.state;

import java.util.List;

/** An active task, as its node knows it. */
public record NodeTask(JobId job, String task, List<String> devices) {}
