package dev.muster.testing;

import static java.util.Objects.requireNonNull;

import dev.muster.config.Settings;
import dev.muster.job.MusterJob;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.StackWalker.StackFrame;
import java.lang.reflect.AnnotatedElement;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
import org.junit.jupiter.api.Tag;

/**
 * Replays lines through the whole job, on one mini-cluster that all tests of a JVM share.
 *
 * <p>That adds the real source, the sink and parallelism to what {@link dev.muster.job.Rig} runs, at ten times the cost.
 * A {@code *Test} that uses the cluster must therefore be tagged {@code slow}, as a class or as a method.
 */
public final class Replay {
    /** Replays take turns, so that none runs short of slots or network buffers. */
    private static final Object TURN = new Object();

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
        synchronized (TURN) {
            env.execute();
        }
        return output;
    }

    /** An environment whose jobs run on the shared mini-cluster, and fail rather than restart. */
    public static synchronized StreamExecutionEnvironment environment() throws Exception {
        requireSlowTag();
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

    private static void requireSlowTag() {
        List<StackFrame> tests = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> frame.getClassName().endsWith("Test"))
                        .toList());
        if (!tests.isEmpty() && tests.stream().noneMatch(Replay::isSlow)) {
            throw new AssertionError(tests.get(0) + " uses the mini-cluster: use Rig, or add @Tag(\"slow\")");
        }
    }

    /** A lambda's name holds that of the method around it. */
    private static boolean isSlow(StackFrame frame) {
        Class<?> test = frame.getDeclaringClass();
        return Stream.<AnnotatedElement>concat(
                        Stream.of(test),
                        Stream.of(test.getDeclaredMethods())
                                .filter(method -> List.of(frame.getMethodName().split("\\$"))
                                        .contains(method.getName())))
                .flatMap(element -> Stream.of(element.getAnnotationsByType(Tag.class)))
                .anyMatch(tag -> tag.value().equals("slow"));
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
