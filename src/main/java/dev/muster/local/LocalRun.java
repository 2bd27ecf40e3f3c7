package dev.muster.local;

import static java.util.Objects.requireNonNullElse;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.job.JobOptions;
import dev.muster.job.MusterJob;
import dev.muster.log.sink.folder.FolderOutput;
import dev.muster.view.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.state.BackendBuildingException;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs the job in this process, until its input ends, it is told to stop or it meets a {@link ResourceExhaustion}.
 *
 * <p>A run is a series of jobs, each resuming from the state folder. The next one starts
 *
 * <ul>
 *   <li>with new settings, after SIGHUP has stopped the job with a savepoint;
 *   <li>with the former settings, if the job fails under new ones before its first checkpoint;
 *   <li>from an older checkpoint, if the job cannot restore its state.
 * </ul>
 */
public final class LocalRun {
    private static final Duration REPLAY_POLL = Duration.ofMillis(200);

    /** Shorter than Flink's restart delay, so that polling sees every restart. */
    private static final Duration LIVE_POLL = Duration.ofMillis(500);

    private static final Duration END = Duration.ofSeconds(10);
    private static final Duration RELOAD_RETRY = Duration.ofSeconds(2);

    private final Supplier<Settings> reread;
    private final RunReport report;
    private final PrintWriter err;
    private final ResourceExhaustion exhaustion;
    private final ProgressLine progress;

    private Settings settings;

    /** The settings to go back to, until a job has taken a checkpoint under the new ones. */
    private @Nullable Settings former;

    /** Settings that have passed the check, and wait for the job to stop. */
    private @Nullable Settings pending;

    /** Whether the output may hold open violations that the report has not seen. */
    private boolean inherited;

    /** On SIGHUP the run asks {@code reread} for new settings, which may throw a {@link BadSetting}. */
    public LocalRun(Settings settings, Supplier<Settings> reread, RunReport report, PrintWriter err) {
        this.settings = settings;
        this.reread = reread;
        this.report = report;
        this.err = err;
        this.exhaustion = new ResourceExhaustion(settings);
        this.progress = new ProgressLine(err, settings);
    }

    /**
     * Returns when the last job has ended, and says whether a signal ended it.
     *
     * @param beforeJob called before each job, once its settings have been accepted and its output folder exists
     */
    public boolean execute(Runnable beforeJob) throws Exception {
        try (Signals signals = new Signals();
                StateFolder state = StateFolder.open(settings.state());
                progress) {
            RestorePoints points = new RestorePoints(state);
            boolean again = true;
            while (again) {
                try {
                    again = runJob(state, points, signals, beforeJob);
                } catch (CommandFailure | InterruptedException e) {
                    throw e;
                } catch (Exception e) {
                    recover(e, points);
                }
                again &= !signals.stopRequested();
            }
            if (inherited) {
                report.setOpenViolations(OwnOutput.openViolations(settings));
            }
            return signals.stopRequested();
        }
    }

    /** Runs one job to its end, and returns true if a reload stopped it. */
    private boolean runJob(StateFolder state, RestorePoints points, Signals signals, Runnable beforeJob)
            throws Exception {
        RestorePoints.Choice from = points.choose();
        StreamExecutionEnvironment env = prepare(state, from);
        beforeJob.run();
        announce(from);
        // Standard output gets all current rows again after a resume.
        if (from.path() != null && !(settings.output() instanceof Endpoint.Standard)) {
            inherited = true;
            report.setOpenViolations(OptionalLong.empty());
        }
        try (LocalJob job = LocalJob.start(env, ClusterNameCheck.jobName(settings))) {
            watch(job, state, signals);
        }
        List<Path> usable = points.usable();
        if (!usable.isEmpty() && usable.get(0).startsWith(state.savepoints())) {
            state.keepOnly(usable.subList(0, Math.min(usable.size(), LocalJob.RETAINED)));
        }
        if (pending == null) {
            return false;
        }
        former = requireNonNullElse(former, settings);
        settings = pending;
        pending = null;
        return true;
    }

    private StreamExecutionEnvironment prepare(StateFolder state, RestorePoints.Choice from) throws IOException {
        if (from.path() == null && !from.skipped().isEmpty()) {
            throw new CommandFailure(from.skipped().get(0) + ", nor can anything before it; put back a backup of "
                    + state.root() + ", or move it"
                    + (settings.output() instanceof Endpoint.Local folder ? " and " + folder.path() : "")
                    + " away to start without state");
        }
        Configuration options = new Configuration();
        Optional<Long> unfinished = state.firstEpoch();
        long epoch = unfinished.orElseGet(System::currentTimeMillis);
        if (from.path() != null) {
            options.set(StateRecoveryOptions.SAVEPOINT_PATH, LocalJob.uri(from.path()));
            options.set(JobOptions.FALLING_BACK, from.fallingBack());
        } else if (settings.output() instanceof Endpoint.Local) {
            options.set(JobOptions.EPOCH, epoch);
        }
        StreamExecutionEnvironment env = SettingsCheck.checkingFlinkOptions(settings, () -> {
            StreamExecutionEnvironment wired = LocalJob.environment(settings, state, options);
            report.tap(MusterJob.wire(wired, settings, report.lineCounter()));
            return wired;
        });
        ClusterNameCheck.check(settings, env.getConfiguration(), null);
        if (settings.output() instanceof Endpoint.Local folder) {
            FolderOutput.prepare(
                    Path.of(folder.path()), settings.clusterName(), from.path() != null || unfinished.isPresent());
            if (from.path() == null && unfinished.isEmpty()) {
                state.storeFirstEpoch(epoch);
            }
        }
        return env;
    }

    private void announce(RestorePoints.Choice from) {
        from.skipped().forEach(clause -> say(clause + "."));
        if (from.fallingBack()) {
            say("Falling back to " + from.path() + ". What came after it is read again, if the input still has it.");
        } else if (settings.state() != null) {
            say(
                    from.path() == null
                            ? "No checkpoint in " + settings.state() + "; starting without state."
                            : "Resuming from " + from.path() + ".");
        }
    }

    /** Returns when the job has ended or is to be cancelled. */
    private void watch(LocalJob job, StateFolder state, Signals signals)
            throws InterruptedException, ExecutionException, IOException {
        SpareSavepoints spares = new SpareSavepoints(job, state);
        CheckpointsOnChange checkpoints = new CheckpointsOnChange(job::checkpoint, System::nanoTime);
        boolean onChange = CheckpointsOnChange.suits(settings);
        boolean checkpointed = false;
        boolean waiting = false;
        while (!job.ended(settings.live() ? LIVE_POLL : REPLAY_POLL)) {
            Optional<Throwable> failure = job.restartCause();
            if (failure.isPresent()) {
                restarting(failure.get());
            }
            progress.show(report);
            if (onChange) {
                checkpoints.takeIfDue(report.changes());
            }
            if (!checkpointed && state.holdsCheckpointOf(job.id())) {
                checkpointed = true;
                state.forgetFirstEpoch();
                if (former != null) {
                    former = null;
                    say("The new settings are running.");
                }
            }
            if (signals.takeReloadRequest()) {
                checkNewSettings();
            }
            // With --state a replay waits at its end, because a job that finishes discards its checkpoints.
            if (signals.stopRequested() || (settings.state() != null && report.ended() && job.hasStarted())) {
                // The savepoint is taken also without --state, because that is what flushes and commits the output.
                if (!stop(job, state, END) && settings.state() != null) {
                    say("No savepoint could be taken; the next run resumes from the last checkpoint.");
                }
                return;
            }
            if (pending != null) {
                // A job that is starting or restarting takes no savepoint. It runs on, and is asked again.
                if (!stop(job, state, RELOAD_RETRY) && !waiting) {
                    waiting = true;
                    say("The new settings wait for a savepoint, which the job cannot take yet.");
                }
            } else if (checkpointed && settings.state() != null) {
                spares.takeIfDue();
            }
        }
    }

    private boolean stop(LocalJob job, StateFolder state, Duration timeout)
            throws InterruptedException, ExecutionException {
        progress.close();
        job.stopWithSavepoint(state.savepoints()).ifPresent(exhaustion::check);
        return job.ended(timeout);
    }

    private void checkNewSettings() {
        if (!settings.live()) {
            say("SIGHUP is ignored: a replay keeps its settings.");
            return;
        }
        try {
            Settings next = reread.get();
            SettingsCheck.reload(settings, next);
            pending = next;
            say("Reloading the settings.");
        } catch (RuntimeException e) {
            keepSettings(e);
        }
    }

    /** Leaves the restart to Flink, unless the same job would only fail again. */
    private void restarting(Throwable cause) throws ExecutionException {
        progress.close();
        exhaustion.check(cause);
        if (former != null || duringRestore(cause)) {
            throw new ExecutionException(cause);
        }
        LoggerFactory.getLogger(LocalRun.class)
                .warn("The job failed and restarts: {}", ExceptionUtils.getRootCauseMessage(cause));
    }

    /** Falls back to the former settings or an older checkpoint, or rethrows the failure if neither applies. */
    private void recover(Exception failure, RestorePoints points) throws Exception {
        exhaustion.check(failure);
        if (former != null) {
            settings = former;
            former = null;
            keepSettings(failure);
        } else if (duringRestore(failure) && points.choose().path() != null) {
            points.restoreFailed(failure);
        } else {
            throw failure;
        }
    }

    private static boolean duringRestore(Throwable failure) {
        return ExceptionUtils.indexOfType(failure, BackendBuildingException.class) >= 0;
    }

    private void keepSettings(Exception why) {
        BadSetting wrong = ExceptionUtils.throwableOfType(why, BadSetting.class);
        say("muster: the settings were not reloaded, and the old ones run on: "
                + (wrong != null ? wrong.getMessage() : ExceptionUtils.getRootCauseMessage(why)));
    }

    private void say(String line) {
        progress.close();
        err.println(TerminalText.safe(line));
    }
}
