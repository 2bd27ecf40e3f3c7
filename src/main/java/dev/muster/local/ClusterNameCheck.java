package dev.muster.local;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.job.CheckpointInfo;
import dev.muster.upgrade.UnnamedState;
import java.io.IOException;
import java.util.List;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Refuses to resume one cluster's state under another name. The name is part of every row's key and alert's labels, so
 * the old cluster's violations would stay open for ever.
 */
public final class ClusterNameCheck {
    private static final String JOB_PREFIX = "muster ";

    private ClusterNameCheck() {}

    /** The name of the Flink job, from which {@code scripts/upgrade} learns that of the cluster. */
    public static String jobName(Settings settings) {
        return JOB_PREFIX + settings.clusterName();
    }

    /**
     * Checks the settings against the job that is being replaced, or else the state that the Flink options name, if any.
     *
     * @throws BadSetting if that is of another cluster
     */
    public static void check(Settings settings, ReadableConfig flink, @Nullable ReplacedJob replaced)
            throws IOException {
        List<String> stored = replaced != null && replaced.name().startsWith(JOB_PREFIX)
                ? List.of(replaced.name().substring(JOB_PREFIX.length()))
                : storedNames(settings, flink);
        if (!stored.isEmpty() && !stored.contains(settings.clusterName())) {
            throw new BadSetting(
                    "--cluster is \"%s\", but the state is that of cluster \"%s\"; use that name, or start without the state"
                            .formatted(settings.clusterName(), stored.get(0)));
        }
    }

    private static List<String> storedNames(Settings settings, ReadableConfig flink) throws IOException {
        String path = flink.get(StateRecoveryOptions.SAVEPOINT_PATH);
        if (path == null) {
            return List.of();
        }
        try {
            String cluster = CheckpointInfo.read(path).cluster();
            if (cluster != null) {
                return List.of(cluster);
            }
        } catch (IOException e) {
            // The machine that submits a job need not see the storage.
            LoggerFactory.getLogger(ClusterNameCheck.class)
                    .warn("--cluster cannot be checked against {}, which is not readable from here", path);
        }
        return UnnamedState.clustersInOutput(settings);
    }
}
