package dev.muster.bench;

import dev.muster.testing.Child;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running {@code muster serve}. */
final class Server implements AutoCloseable {
    private static final Pattern ANNOUNCEMENT = Pattern.compile("Serving (http://\\S+?)/ ");

    private final Release release;
    private final Child process;
    private final String url;

    /** Returns once it has read the folder and listens. */
    Server(Folder folder) {
        release = folder.release();
        process = Child.start(
                release.command(List.of("serve", "--from", folder.path().toString(), "--listen", "127.0.0.1:0")),
                Call.AS_A_USER);
        Matcher announcement = ANNOUNCEMENT.matcher("");
        process.awaitWhileAlive(
                "its address", () -> announcement.reset(process.stderr()).find());
        url = announcement.group(1);
    }

    /** Since its start. */
    double cpuSeconds() {
        return Meter.cpuSeconds(process);
    }

    /** Runs the question's command against this server, and checks its answer. */
    Call ask(Question question) {
        return question.checkPrinted(Call.run(release.command(question.arguments(), "--from", url)));
    }

    /** Fetches the question's route, and checks the body. The wall time is curl's, and the CPU time the server's. */
    Call curl(Question question) {
        double before = cpuSeconds();
        Call call = Call.run(List.of("curl", "-sS", "--fail", "--noproxy", "*", url + question.route()));
        return question.checkServed(call.withCpuSeconds(cpuSeconds() - before));
    }

    @Override
    public void close() {
        process.close();
    }
}
