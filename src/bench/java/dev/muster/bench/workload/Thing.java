package dev.muster.bench.workload;

/** What a scheduler reports on. Things change in place, and a {@link Feed} writes them as they are at that moment. */
sealed interface Thing permits Node, Job, Task {}
