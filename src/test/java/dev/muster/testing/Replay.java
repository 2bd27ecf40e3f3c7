package dev.muster.testing;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.apache.flink.util.FileUtils;

/** Replays lines through the whole job, on one mini-cluster that all tests of a JVM share. */
public final class Replay {
    private static MiniCluster cluster;

    private Replay() {}

    public static Output run(List<String> lines) {
        return run(lines, "");
    }

    public static Output run(List<String> lines, String settingsYaml) {
        return run(lines, settingsYaml, 1);
    }

    public static Output run(List<String> lines, String settingsYaml, int parallelism) {
        try {
            Path folder = Files.createTempDirectory("muster-test");
            try {
                return Output.of(runIn(folder, lines, settingsYaml, parallelism));
            } finally {
                FileUtils.deleteDirectory(folder.toFile());
            }
        } catch (Exception e) {
            throw new IllegalStateException("The replay failed", e);
        }
    }

    /** Replays into a new folder inside this one, and gives that. */
    public static Path runIn(Path folder, List<String> lines, String settingsYaml, int parallelism) throws Exception {
        Path input = Files.write(folder.resolve("input.jsonl"), lines);
        Path config = Files.writeString(folder.resolve("settings.yaml"), settingsYaml);
        Path output = folder.resolve("out");
        StreamExecutionEnvironment env = environment();
        MusterJob.wire(
                env,
                Settings.read(
                        config,
                        Map.of("input", input.toString(), "output", output.toString(), "parallelism", parallelism)));
        env.execute();
        return output;
    }

    /** An environment whose jobs run on the shared mini-cluster, and fail rather than restart. */
    public static synchronized StreamExecutionEnvironment environment() throws Exception {
        if (cluster == null) {
            Configuration options = new Configuration()
                    .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                    .set(RestOptions.BIND_PORT, "0")
                    .set(JobManagerOptions.BIND_HOST, "127.0.0.1");
            cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                    .setConfiguration(options)
                    .setNumSlotsPerTaskManager(8)
                    .build());
            cluster.start();
        }
        return new TestStreamEnvironment(
                cluster,
                new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none"),
                1,
                List.of(),
                List.of());
    }

    /** The lines of a gzipped test resource, named from the root of the class path. */
    public static List<String> resource(String name) {
        try (InputStream in = new GZIPInputStream(requireNonNull(Replay.class.getResourceAsStream("/" + name), name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
