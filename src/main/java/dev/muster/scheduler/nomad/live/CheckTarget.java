package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.CheckReport;
import dev.muster.scheduler.nomad.GroupChecks;
import dev.muster.state.cluster.Checks;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One allocation whose checks are polled, from a start of its main tasks until they stop. */
final class CheckTarget {
    final JobId job;
    final String allocation;
    final String node;

    /** When its main tasks started, by its node's clock. */
    final @Nullable Instant started;

    /** Null if its job declares none. Consul may have checks under its id all the same. */
    final @Nullable GroupChecks declared;

    final long createdNanos = System.nanoTime();

    /** Only the reader's thread writes these. */
    volatile CheckReport report;

    volatile boolean retired;

    /** Whether it is known to have checks, so that missing results count as unknown. Reader's thread only. */
    boolean hasChecks;

    /** The node on which Consul last showed its checks. Only Consul's poller uses it. */
    @Nullable
    String consulNode;

    CheckTarget(JobId job, String node, @Nullable Instant started, @Nullable GroupChecks declared, CheckReport report) {
        this.job = job;
        this.allocation = report.allocation();
        this.node = node;
        this.started = started;
        this.declared = declared;
        this.report = report;
        this.hasChecks = declared != null;
    }

    /** Whether it was seen to start, and has no result yet. */
    boolean starting() {
        return report.knowledge() == Checks.Knowledge.AWAITED;
    }
}
