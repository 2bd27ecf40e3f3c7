package dev.muster.cli;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.connector.file.FolderOutput;
import dev.muster.view.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the job on a mini-cluster in this process, until its input ends or it is told to stop. */
final class LocalRun {
    private static final String LOOPBACK = "127.0.0.1";
    private static final long POLL_MILLIS = 200;
    private static final long STOP_SECONDS = 60;
    private static final long END_MILLIS = 10_000;

    private final Settings settings;
    private final RunReport report;
    private final PrintWriter err;

    LocalRun(Settings settings, RunReport report, PrintWriter err) {
        this.settings = settings;
        this.report = report;
        this.err = err;
    }

    /** Returns when the job has ended, and says whether a signal ended it. */
    boolean execute() throws Exception {
        MusterJob.check(settings);
        try (StateFolder state = StateFolder.open(settings.state());
                StopSignal stop = new StopSignal()) {
            Path resumeFrom = state.newest();
            if (settings.output() instanceof Endpoint.Local folder) {
                FolderOutput.prepare(Path.of(folder.path()), resumeFrom != null);
            }
            StreamExecutionEnvironment env = environment(state, resumeFrom);
            if (settings.state() != null) {
                err.println(TerminalText.safe(
                        resumeFrom == null
                                ? "No checkpoint in " + settings.state() + "; starting without state."
                                : "Resuming from " + resumeFrom + "."));
            }
            return await(env.executeAsync("muster " + settings.clusterName()), state, stop);
        }
    }

    private StreamExecutionEnvironment environment(StateFolder state, @Nullable Path resumeFrom) throws IOException {
        Configuration options = new Configuration();
        options.set(CoreOptions.DEFAULT_PARALLELISM, 1);
        options.set(CoreOptions.TMP_DIRS, state.scratch().toString());
        options.set(WebOptions.TMP_DIR, state.scratch().toString());
        // Flink's REST API takes no credentials, so nothing of the mini-cluster may listen beyond this machine.
        options.set(RestOptions.BIND_ADDRESS, LOOPBACK);
        options.set(RestOptions.BIND_PORT, "0");
        options.set(JobManagerOptions.BIND_HOST, LOOPBACK);
        options.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        // The only TaskManager is this process: after a suspend it is late, not lost, and none would replace it.
        options.set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(7));
        options.set(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                state.checkpoints().toUri().toString());
        options.set(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        options.set(
                RestartStrategyOptions.RESTART_STRATEGY,
                settings.live() && !(settings.output() instanceof Endpoint.Standard) ? "exponential-delay" : "none");
        if (resumeFrom != null) {
            options.set(StateRecoveryOptions.SAVEPOINT_PATH, resumeFrom.toUri().toString());
            options.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
        }
        options.addAll(Configuration.fromMap(settings.flink()));
        try {
            StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(options);
            report.tap(MusterJob.wire(env, settings, report.lineTally()));
            return env;
        } catch (IllegalArgumentException e) {
            if (settings.flink().isEmpty()) {
                throw e;
            }
            throw new BadSetting("-D: " + e.getMessage());
        }
    }

    private boolean await(JobClient job, StateFolder state, StopSignal stop)
            throws InterruptedException, ExecutionException {
        CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();
        try (ProgressLine progress = new ProgressLine(err, settings)) {
            while (!finished(result, POLL_MILLIS)) {
                progress.show(report);
                // With --state a replay waits at its end, because a job that finishes discards its checkpoints.
                if (stop.received() || (settings.state() != null && report.ended())) {
                    progress.close();
                    stop(job, result, state);
                    return stop.received();
                }
            }
        }
        return false;
    }

    /** Takes a savepoint also without {@code --state}, because that is what flushes and commits the output. */
    private void stop(JobClient job, CompletableFuture<JobExecutionResult> result, StateFolder state)
            throws InterruptedException, ExecutionException {
        // Without draining, which would tell the job that its input has ended for good.
        request(
                () -> job.stopWithSavepoint(
                        false, state.savepoints().toUri().toString(), SavepointFormatType.CANONICAL),
                result);
        if (!finished(result, END_MILLIS)) {
            if (settings.state() != null) {
                err.println("No savepoint could be taken; the next run resumes from the last checkpoint.");
            }
            request(job::cancel, result);
        }
    }

    /** Waits for an answer, but does not judge by it: the mini-cluster goes down with its job, often before it answers. */
    private static void request(Supplier<CompletableFuture<?>> call, CompletableFuture<?> result)
            throws InterruptedException {
        try {
            CompletableFuture.anyOf(call.get(), result).get(STOP_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LoggerFactory.getLogger(LocalRun.class).info("A request to stop got no answer", e);
        }
    }

    private static boolean finished(CompletableFuture<JobExecutionResult> result, long waitMillis)
            throws InterruptedException, ExecutionException {
        try {
            result.get(waitMillis, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }
}
