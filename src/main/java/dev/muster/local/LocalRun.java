package dev.muster.local;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.connector.file.FolderOutput;
import dev.muster.job.MusterJob;
import dev.muster.view.TerminalText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs the job in this process, until its input ends, it is told to stop or it meets a {@link ResourceExhaustion}. */
public final class LocalRun {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration END = Duration.ofSeconds(10);

    private final Settings settings;
    private final RunReport report;
    private final PrintWriter err;
    private final ResourceExhaustion exhaustion;

    public LocalRun(Settings settings, RunReport report, PrintWriter err) {
        this.settings = settings;
        this.report = report;
        this.err = err;
        this.exhaustion = new ResourceExhaustion(settings);
    }

    /** Returns when the job has ended, and says whether a signal ended it. */
    public boolean execute() throws Exception {
        try (StateFolder state = StateFolder.open(settings.state());
                StopSignal stop = new StopSignal()) {
            Path resumeFrom = state.newest();
            StreamExecutionEnvironment env = wire(state, resumeFrom);
            if (settings.output() instanceof Endpoint.Local folder) {
                FolderOutput.prepare(Path.of(folder.path()), resumeFrom != null);
            }
            if (settings.state() != null) {
                err.println(TerminalText.safe(
                        resumeFrom == null
                                ? "No checkpoint in " + settings.state() + "; starting without state."
                                : "Resuming from " + resumeFrom + "."));
            }
            return await(LocalJob.start(env, "muster " + settings.clusterName()), state, stop);
        } catch (Exception e) {
            exhaustion.check(e);
            throw e;
        }
    }

    private StreamExecutionEnvironment wire(StateFolder state, @Nullable Path resumeFrom) {
        try {
            StreamExecutionEnvironment env = LocalJob.environment(settings, state, resumeFrom);
            report.tap(MusterJob.wire(env, settings, report.lineTally()));
            return env;
        } catch (IllegalArgumentException e) {
            if (settings.flink().isEmpty()) {
                throw e;
            }
            throw new BadSetting("-D: " + e.getMessage());
        }
    }

    private boolean await(LocalJob job, StateFolder state, StopSignal stop)
            throws InterruptedException, ExecutionException {
        try (ProgressLine progress = new ProgressLine(err, settings)) {
            while (!job.ended(POLL)) {
                job.restartCause().ifPresent(cause -> {
                    progress.close();
                    exhaustion.check(cause);
                    LoggerFactory.getLogger(LocalRun.class)
                            .warn("The job failed and restarts: {}", ExceptionUtils.getRootCauseMessage(cause));
                });
                progress.show(report);
                // With --state a replay waits at its end, because a job that finishes discards its checkpoints.
                if (stop.received() || (settings.state() != null && report.ended())) {
                    progress.close();
                    stop(job, state);
                    return stop.received();
                }
            }
            return false;
        } catch (CommandFailure e) {
            job.cancel();
            throw e;
        }
    }

    /** Takes a savepoint also without {@code --state}, because that is what flushes and commits the output. */
    private void stop(LocalJob job, StateFolder state) throws InterruptedException, ExecutionException {
        job.stopWithSavepoint(state.savepoints()).ifPresent(exhaustion::check);
        if (!job.ended(END)) {
            if (settings.state() != null) {
                err.println("No savepoint could be taken; the next run resumes from the last checkpoint.");
            }
            job.cancel();
        }
    }
}
