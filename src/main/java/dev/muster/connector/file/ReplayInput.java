package dev.muster.connector.file;

import dev.muster.config.BadSetting;
import dev.muster.config.Endpoint;
import dev.muster.config.Settings;
import dev.muster.input.update.Update;
import dev.muster.serial.CompactType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Reads files, folders and standard input one after another. */
public final class ReplayInput {
    static final String STANDARD_INPUT = "-";

    private ReplayInput() {}

    /**
     * Adds the source to a graph.
     *
     * @param stayOpen whether to idle at the end of the input, so that the job can be stopped with a savepoint
     */
    public static DataStream<Update> open(
            StreamExecutionEnvironment env, Settings settings, boolean stayOpen, ReplayListener listener) {
        ReplaySource source = new ReplaySource(
                files(settings.inputs()),
                settings.journalInput(),
                settings.format(),
                settings.policy().retention(),
                stayOpen,
                listener);
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), "replay", CompactType.of(Update.class))
                .uid("source-replay")
                .setParallelism(1);
    }

    /**
     * The files to read, in order.
     *
     * @throws BadSetting if one is missing or unreadable
     */
    public static List<String> files(List<Endpoint> inputs) {
        List<String> files = new ArrayList<>();
        for (Endpoint input : inputs) {
            if (input instanceof Endpoint.Local local) {
                files.addAll(expand(Path.of(local.path())));
            } else if (input instanceof Endpoint.Standard) {
                files.add(STANDARD_INPUT);
            }
        }
        return files;
    }

    private static List<String> expand(Path path) {
        if (!Files.exists(path)) {
            throw new BadSetting("--input " + path + ": no such file or folder");
        }
        if (!Files.isReadable(path)) {
            throw new BadSetting("--input " + path + ": no permission to read it");
        }
        if (!Files.isDirectory(path)) {
            return List.of(path.toAbsolutePath().normalize().toString());
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .sorted()
                    .flatMap(entry -> expand(entry).stream())
                    .toList();
        } catch (IOException e) {
            throw new BadSetting("--input " + path + ": cannot list the folder");
        }
    }
}
