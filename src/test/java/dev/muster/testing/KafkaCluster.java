package dev.muster.testing;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;

/**
 * Three real Kafka brokers on loopback. Brokers 1 and 2 run in this JVM, and 1 is also the only controller. Broker
 * {@value #VICTIM} is a process, which can be stopped, killed and frozen. Topics have three replicas by default.
 */
public final class KafkaCluster implements AutoCloseable {
    public static final int VICTIM = 3;

    private final KafkaBroker first;
    private final KafkaBroker second;
    private final KafkaBroker victim;
    private @Nullable Child process;

    private KafkaCluster(Map<String, String> settings) throws IOException {
        Map<String, String> steady = new HashMap<>(settings);
        // A clean shutdown would wait until the killed victim is fenced.
        steady.put("controlled.shutdown.enable", "false");
        first = KafkaBroker.start(steady);
        second = first.peer(2, steady);
        victim = first.peer(VICTIM, settings);
    }

    public static KafkaCluster start() throws IOException {
        return start(Map.of());
    }

    /** Starts with more settings for all brokers. */
    public static KafkaCluster start(Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(Map.of(
                "default.replication.factor", "3",
                "offsets.topic.replication.factor", "3",
                "transaction.state.log.replication.factor", "3",
                // Kafka's default: after this long a silent broker is fenced, and its partitions get other leaders.
                "broker.session.timeout.ms", "9000"));
        all.putAll(settings);
        KafkaCluster cluster = new KafkaCluster(all);
        try {
            cluster.second.resume();
            cluster.resumeVictim();
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
        return cluster;
    }

    /** Broker 1, which stays up. Its clients reach the whole cluster. */
    public KafkaBroker broker() {
        return first;
    }

    /** All three addresses, the victim's first. */
    public String servers() {
        return String.join(",", victim.servers(), first.servers(), second.servers());
    }

    /** The address of a topic or a prefix, as the command line takes it. */
    public String url(String name) {
        return "kafka://" + servers() + "/" + name;
    }

    /** Creates a topic from the ids of the brokers of each partition, leader first. Kafka wants as many for each. */
    public void createTopic(String topic, List<List<Integer>> replicas)
            throws ExecutionException, InterruptedException {
        Map<Integer, List<Integer>> byPartition = new HashMap<>();
        replicas.forEach(brokers -> byPartition.put(byPartition.size(), brokers));
        first.createTopic(new NewTopic(topic, byPartition), replicas.size());
    }

    /** Shuts the victim down cleanly, so that it hands over or gives up its partitions at once. */
    public void stopVictim() {
        requireNonNull(process).signal("TERM");
        process.awaitExit();
        killVictim();
    }

    /** Sends SIGKILL. The victim stays the leader of its partitions until it is fenced. */
    public void killVictim() {
        if (process != null) {
            process.close();
            process = null;
        }
    }

    /** Sends SIGSTOP. The victim's port still accepts connections, on which nothing is answered. */
    public void freezeVictim() {
        requireNonNull(process).signal("STOP");
    }

    /** Thaws the victim or starts it again, and returns once it is a member of the cluster. */
    public void resumeVictim() {
        if (process == null) {
            process = Child.start(
                    List.of(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-cp",
                            System.getProperty("java.class.path"),
                            "kafka.Kafka",
                            victim.configFile().toString()),
                    Map.of());
        } else {
            process.signal("CONT");
        }
        process.awaitWhileAlive("three brokers", () -> members() == 3);
    }

    /** Returns once the cluster has given the victim up, and has moved the leaders that it can. */
    public void awaitVictimFenced() {
        await("two brokers")
                .atMost(Child.PATIENCE)
                .pollInSameThread()
                .pollInterval(Child.BACKING_OFF)
                .until(() -> members() == 2);
    }

    /** How many brokers are not fenced; 0 if the question went to one that does not answer. */
    private int members() throws InterruptedException {
        Admin admin = Admin.create(Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, first.servers(),
                AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 2000,
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 2000));
        try {
            return admin.describeCluster().nodes().get().size();
        } catch (ExecutionException unanswered) {
            return 0;
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    @Override
    public void close() throws IOException {
        killVictim();
        victim.close();
        second.close();
        first.close();
    }
}
