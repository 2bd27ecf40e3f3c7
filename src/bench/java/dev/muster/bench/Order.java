package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of one job.
 *
 * @param input a file or {@code -}, or a topic as Muster's command line takes it
 * @param settings the text of Muster's settings file
 * @param profile where to store a flight recording of the run
 */
record Order(
        Contender contender,
        InputFormat format,
        String input,
        String output,
        Map<String, String> flink,
        String settings,
        @Nullable String profile) {}
