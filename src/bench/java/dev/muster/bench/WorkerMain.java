package dev.muster.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jdk.jfr.Recording;

/** The JVM of one contender. It answers each {@link Order} on standard input with a {@link Usage} on standard output, and an empty line with what it has used so far. */
public final class WorkerMain {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final long READING_MILLIS = 250;

    private WorkerMain() {}

    public static void main(String[] args) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = orders.readLine(); line != null; line = orders.readLine()) {
            if (line.isEmpty()) {
                System.out.println(JSON.writeValueAsString(Meter.read()));
                continue;
            }
            Order order = JSON.readValue(line, Order.class);
            // On another thread, so that this one sees the runner go, and a job never outlives it.
            new Thread(() -> answer(order)).start();
        }
        System.exit(0);
    }

    private static void answer(Order order) {
        try {
            System.out.println(JSON.writeValueAsString(order.profile() == null ? run(order) : profile(order)));
        } catch (Exception | Error e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static Usage profile(Order order) throws Exception {
        try (Recording recording = new Recording(jdk.jfr.Configuration.getConfiguration("profile"))) {
            // Unlike a dump, this also stores the recording of a live job, which ends with the JVM.
            recording.setDestination(Path.of(order.profile()));
            recording.setDumpOnExit(true);
            recording.start();
            Usage usage = run(order);
            recording.stop();
            return usage;
        }
    }

    /** Planning and the mini-cluster's start are left out: a job that runs for months pays for them once. */
    private static Usage run(Order order) throws Exception {
        Meter.forgetThreads();
        System.gc();
        CompletableFuture<?> end = Jobs.start(order);
        Usage start = Meter.read();
        while (!end.isDone()) {
            Meter.noteThreads();
            end.copy()
                    .completeOnTimeout(null, READING_MILLIS, TimeUnit.MILLISECONDS)
                    .get();
        }
        end.get();
        return Meter.read().since(start);
    }
}
