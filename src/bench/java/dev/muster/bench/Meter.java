package dev.muster.bench;

import dev.muster.testing.Child;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ThreadUtils;

/** Reads what a process has used so far. */
final class Meter {
    /** Keeps the compiler's threads alive, and their times with them. */
    static final String JVM_OPTION = "-XX:-UseDynamicNumberOfCompilerThreads";

    private static final Path THREADS = Path.of("/proc/self/task");

    /** Linux's stat file has a thread's name in brackets, and its user and system time 12 and 13 fields on. */
    private static final Pattern COMPILER = Pattern.compile("\\(C\\d CompilerThre.*\\)(?: \\S+){11} (\\d+) (\\d+) ");

    private static final double TICKS_PER_SECOND = 100;

    /** A thread that has ended no longer tells its CPU time, so the last reading is kept. */
    private static final Map<Thread, Long> NANOS = new HashMap<>();

    private Meter() {}

    static synchronized void noteThreads() {
        ThreadMXBean times = ManagementFactory.getThreadMXBean();
        for (Thread thread : ThreadUtils.getAllThreads()) {
            NANOS.merge(thread, Math.max(0, times.getThreadCpuTime(thread.getId())), Math::max);
        }
    }

    /** A thread that has ended holds on to its task's state. */
    static synchronized void forgetThreads() {
        NANOS.clear();
    }

    static synchronized Usage read() throws IOException {
        noteThreads();
        Map<String, Double> threads = new HashMap<>();
        NANOS.forEach((thread, nanos) -> threads.merge(thread.getName(), nanos / 1e9, Double::sum));
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        return new Usage(cpu.toMillis() / 1e3, compilerSeconds(), System.nanoTime() / 1e9, threads);
    }

    /** What another process has used since its start. */
    static double cpuSeconds(Child process) {
        return ProcessHandle.of(process.pid())
                        .flatMap(handle -> handle.info().totalCpuDuration())
                        .orElseThrow(() -> new BenchFailure("the process has ended: " + process))
                        .toMillis()
                / 1e3;
    }

    /** The JVM's own figure will not do: it is wall-clock time, and the compiler often waits for a core. */
    private static double compilerSeconds() throws IOException {
        if (!Files.isDirectory(THREADS)) {
            return 0;
        }
        long ticks = 0;
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(THREADS)) {
            for (Path thread : threads) {
                Matcher times = COMPILER.matcher(stat(thread));
                if (times.find()) {
                    ticks += Long.parseLong(times.group(1)) + Long.parseLong(times.group(2));
                }
            }
        }
        return ticks / TICKS_PER_SECOND;
    }

    private static String stat(Path thread) {
        try {
            return Files.readString(thread.resolve("stat"));
        } catch (IOException threadHasEnded) {
            return "";
        }
    }
}
