package dev.muster.stored;

import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** Records the savepoints of a release. A replay and a live run cannot be one job, so there are two. */
public final class Recorder {
    private Recorder() {}

    /** Takes the folder to write. Never record over a release that is out: only old bytes show that they still open. */
    public static void main(String[] args) {
        try {
            record(Files.createDirectories(Path.of(args[0])));
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            System.exit(1);
        }
        // Kafka's broker leaves threads behind.
        System.exit(0);
    }

    private static void record(Path release) throws Exception {
        Path scratch = Files.createTempDirectory("muster-recorder");
        List<String> privateTexts = Stream.of(
                        System.getProperty("java.io.tmpdir") + "/",
                        System.getProperty("user.home") + "/",
                        System.getProperty("user.dir") + "/",
                        InetAddress.getLocalHost().getHostName(),
                        LiveStory.SECRET)
                // A shorter one would be found by chance.
                .filter(text -> text.length() > 4)
                .toList();
        try {
            Fixture replay = new Fixture(Files.createDirectory(scratch.resolve("replay")));
            ReplayStory.record(replay);
            replay.pack(release.resolve("replay.zip"), privateTexts);

            Fixture live = new Fixture(Files.createDirectory(scratch.resolve("live")));
            LiveStory.record(live);
            live.pack(release.resolve("live.zip"), privateTexts);

            Census stored = Census.ofAllReleases(scratch);
            Census.of(replay.savepoint()).assertAllFilledIn(stored);
            Census.of(live.savepoint()).assertAllFilledIn(stored);
            System.out.println("Recorded " + release + ", with " + String.join(", ", stored.filled()));
        } finally {
            FileUtils.deleteDirectory(scratch.toFile());
        }
    }
}
