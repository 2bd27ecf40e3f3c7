package dev.muster.local;

import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.client.deployment.executors.LocalExecutor;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.ArchivedExecutionGraph;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.util.IterableUtils;
import org.slf4j.LoggerFactory;

/** A job on a mini-cluster of its own, which goes down when the job ends. */
final class LocalJob implements AutoCloseable {
    /** The newest checkpoint, and one to fall back to. */
    static final int RETAINED = 2;

    private static final String LOOPBACK = "127.0.0.1";
    private static final String NETWORK_MEMORY = "taskmanager.memory.network.";
    private static final long ANSWER_SECONDS = 60;

    private final MiniCluster cluster;
    private final JobClient client;
    private final CompletableFuture<?> result;
    private long lastRestart;

    private LocalJob(MiniCluster cluster, JobClient client) {
        this.cluster = cluster;
        this.client = client;
        this.result = client.getJobExecutionResult();
    }

    /** An environment for {@link #start}. The user's own Flink options win over these. */
    static StreamExecutionEnvironment environment(Settings settings, StateFolder state, Configuration start) {
        Configuration options = new Configuration(start);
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
        options.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, uri(state.checkpoints()));
        options.set(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        options.set(
                RestartStrategyOptions.RESTART_STRATEGY,
                settings.live() && !(settings.output() instanceof Endpoint.Standard) ? "exponential-delay" : "none");
        options.set(CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, RETAINED);
        // With NO_CLAIM new checkpoints share no file with the restored snapshot, so the state folder can delete that.
        options.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
        if (CheckpointsOnChange.suits(settings)) {
            options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, CheckpointsOnChange.QUIET_INTERVAL);
        }
        if (settings.live() && settings.flink().keySet().stream().noneMatch(key -> key.startsWith(NETWORK_MEMORY))) {
            // As many buffers as by default, in a quarter of the memory: a live run sends them before they are full.
            options.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, MemorySize.parse("8kb"));
            options.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.ofMebiBytes(16));
        }
        options.addAll(Configuration.fromMap(settings.flink()));
        return StreamExecutionEnvironment.createLocalEnvironment(options);
    }

    /** Flink takes the text of a URI literally, so {@link Path#toUri} would make it create {@code my%20state}. */
    static String uri(Path folder) {
        return "file://" + folder.toAbsolutePath();
    }

    /** Starts the job as {@code executeAsync} would, but keeps the cluster, which alone tells why a job restarts. */
    static LocalJob start(StreamExecutionEnvironment env, String name) throws Exception {
        StreamGraph graph = env.getStreamGraph();
        graph.setJobName(name);
        Configuration options = Configuration.fromMap(env.getConfiguration().toMap());
        CompletableFuture<MiniCluster> cluster = new CompletableFuture<>();
        JobClient client = LocalExecutor.createWithFactory(options, layout -> {
                    cluster.complete(new MiniCluster(layout));
                    return cluster.join();
                })
                .execute(graph, options, LocalJob.class.getClassLoader())
                .get();
        return new LocalJob(cluster.join(), client);
    }

    JobID id() {
        return client.getJobID();
    }

    /**
     * Waits for the job to end, and returns false on a timeout.
     *
     * @throws ExecutionException if the job has failed for good
     */
    boolean ended(Duration wait) throws InterruptedException, ExecutionException {
        try {
            result.get(wait.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        }
    }

    /** The failure for which the job is restarting. Each one is returned only once. */
    Optional<Throwable> restartCause() throws InterruptedException {
        try {
            if (answer(client.getJobStatus()) == JobStatus.RESTARTING) {
                ErrorInfo failure = answer(cluster.getArchivedExecutionGraph(client.getJobID()))
                                instanceof ArchivedExecutionGraph graph
                        ? graph.getFailureInfo()
                        : null;
                if (failure != null && failure.getTimestamp() != lastRestart) {
                    lastRestart = failure.getTimestamp();
                    return Optional.of(failure.getException().deserializeError(LocalJob.class.getClassLoader()));
                }
            }
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LoggerFactory.getLogger(LocalJob.class).debug("The mini-cluster is going down", e);
        }
        return Optional.empty();
    }

    /** Whether every task has started. Flink refuses a savepoint until then, though some may have done all their work. */
    boolean hasStarted() throws InterruptedException {
        try {
            return answer(cluster.getArchivedExecutionGraph(id())) instanceof ArchivedExecutionGraph graph
                    && IterableUtils.toStream(graph.getAllExecutionVertices())
                            .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LoggerFactory.getLogger(LocalJob.class).debug("The mini-cluster is going down", e);
            return false;
        }
    }

    /** Asks for a stop without draining, which would tell the job that its input has ended for good. */
    Optional<Throwable> stopWithSavepoint(Path folder) throws InterruptedException {
        return request(() -> client.stopWithSavepoint(false, uri(folder), SavepointFormatType.CANONICAL));
    }

    CompletableFuture<?> checkpoint() {
        try {
            return cluster.triggerCheckpoint(id());
        } catch (IllegalStateException goingDown) {
            return CompletableFuture.failedFuture(goingDown);
        }
    }

    /** Takes a savepoint while the job runs on, and gives its folder; nothing if the job cannot take one now. */
    Optional<Path> savepoint(Path folder) throws InterruptedException {
        try {
            return answer(client.triggerSavepoint(uri(folder), SavepointFormatType.CANONICAL)) instanceof String path
                    ? Optional.of(folder.resolve(path.substring(path.lastIndexOf('/') + 1)))
                    : Optional.empty();
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LoggerFactory.getLogger(LocalJob.class).info("No savepoint could be taken", e);
            return Optional.empty();
        }
    }

    /** Cancels the job if it still runs, and waits until the cluster has let go of its files. */
    @Override
    public void close() throws InterruptedException {
        if (!result.isDone()) {
            request(() -> client.cancel().thenCompose(accepted -> result));
        }
        try {
            cluster.closeAsync().get(ANSWER_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LoggerFactory.getLogger(LocalJob.class).info("The mini-cluster has not gone down cleanly", e);
        }
    }

    /** Returns the request's failure, which may be harmless: the mini-cluster often shuts down before it answers. */
    private Optional<Throwable> request(Supplier<CompletableFuture<?>> call) throws InterruptedException {
        try {
            answer(call.get());
            return Optional.empty();
        } catch (ExecutionException | TimeoutException | IllegalStateException e) {
            LoggerFactory.getLogger(LocalJob.class).info("A request to stop got no answer", e);
            return Optional.of(e);
        }
    }

    /** Waits for the answer or the job's result, since a mini-cluster's shutdown leaves requests pending for ever. */
    private Object answer(CompletableFuture<?> question)
            throws InterruptedException, ExecutionException, TimeoutException {
        return CompletableFuture.anyOf(question, result).get(ANSWER_SECONDS, TimeUnit.SECONDS);
    }
}
