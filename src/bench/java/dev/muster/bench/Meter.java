package dev.muster.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what this process has used so far. */
final class Meter {
    /** Keeps the compiler's threads alive, and their times with them. */
    static final String JVM_OPTION = "-XX:-UseDynamicNumberOfCompilerThreads";

    private static final Path THREADS = Path.of("/proc/self/task");

    /** Linux's stat file has a thread's name in brackets, and its user and system time 12 and 13 fields on. */
    private static final Pattern COMPILER = Pattern.compile("\\(C\\d CompilerThre.*\\)(?: \\S+){11} (\\d+) (\\d+) ");

    private static final double TICKS_PER_SECOND = 100;

    private Meter() {}

    static Usage read() throws IOException {
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        return new Usage(cpu.toMillis() / 1e3, compilerSeconds(), System.nanoTime() / 1e9);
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
