package dev.muster.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The runner's end of a {@link WorkerMain}. */
final class Worker implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final Writer orders;
    private final BufferedReader answers;

    Worker(List<String> jvmOptions) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                WorkerMain.class.getName()));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        orders = process.outputWriter(StandardCharsets.UTF_8);
        answers = process.inputReader(StandardCharsets.UTF_8);
    }

    /** Starts a job and leaves it running. */
    void start(Order order) throws IOException {
        orders.write(JSON.writeValueAsString(order) + "\n");
        orders.flush();
    }

    /** Runs a job to its end. */
    Usage run(Order order) throws IOException {
        start(order);
        return answer(order.contender() + " failed");
    }

    /** What its JVM has used so far, while a job runs that does not end. */
    Usage usage() throws IOException {
        orders.write("\n");
        orders.flush();
        return answer("the job failed");
    }

    private Usage answer(String failure) throws IOException {
        for (String line = answers.readLine(); line != null; line = answers.readLine()) {
            if (line.startsWith("{")) {
                return JSON.readValue(line, Usage.class);
            }
            // The JVM's own messages, such as that it is out of memory.
            System.err.println(line);
        }
        throw new BenchFailure(failure);
    }

    boolean alive() {
        return process.isAlive();
    }

    @Override
    public void close() throws IOException {
        orders.close();
        process.onExit().join();
    }
}
