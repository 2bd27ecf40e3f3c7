package dev.muster.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** A real Kafka broker on loopback. It keeps its ports and data over a restart, and creates no topics. */
public final class KafkaBroker implements AutoCloseable {
    private static final int CONTROLLER_ID = 1;

    private final Path home;
    private final String servers;
    private final String guardedServers;
    private final Properties config = new Properties();
    private final Uuid clusterId;
    private final String controller;
    private @Nullable KafkaRaftServer server;

    private KafkaBroker(Map<String, String> settings) throws IOException {
        this(CONTROLLER_ID, Uuid.randomUuid(), "127.0.0.1:" + Tools.freePort(), settings);
    }

    private KafkaBroker(int id, Uuid clusterId, String controller, Map<String, String> settings) throws IOException {
        this.clusterId = clusterId;
        this.controller = controller;
        home = Files.createTempDirectory("muster-kafka");
        servers = "127.0.0.1:" + Tools.freePort();
        guardedServers = "127.0.0.1:" + Tools.freePort();
        String listeners = "OPEN://" + servers + ",GUARDED://" + guardedServers;
        config.put("process.roles", id == CONTROLLER_ID ? "broker,controller" : "broker");
        config.put("node.id", Integer.toString(id));
        config.put("log.dirs", home.resolve("data").toString());
        config.put("listeners", id == CONTROLLER_ID ? listeners + ",CONTROLLER://" + controller : listeners);
        config.put("listener.security.protocol.map", "OPEN:PLAINTEXT,GUARDED:PLAINTEXT,CONTROLLER:PLAINTEXT");
        config.put("inter.broker.listener.name", "OPEN");
        config.put("controller.listener.names", "CONTROLLER");
        config.put("controller.quorum.voters", CONTROLLER_ID + "@" + controller);
        config.put("auto.create.topics.enable", "false");
        config.put("offsets.topic.replication.factor", "1");
        config.put("offsets.topic.num.partitions", "1");
        config.put("transaction.state.log.replication.factor", "1");
        config.put("transaction.state.log.min.isr", "1");
        config.put("transaction.state.log.num.partitions", "1");
        config.put("num.network.threads", "1");
        config.put("num.io.threads", "4");
        config.put("log.cleaner.dedupe.buffer.size", "4194304");
        // On a loaded machine the only broker must not be fenced for a late heartbeat.
        config.put("broker.session.timeout.ms", "60000");
        config.putAll(settings);
    }

    /** Starts in this JVM, as a cluster of its own. */
    public static KafkaBroker start() throws IOException {
        return start(Map.of());
    }

    /** Starts with more broker settings. They may put TLS or SASL on the listener named {@code GUARDED}. */
    public static KafkaBroker start(Map<String, String> settings) throws IOException {
        KafkaBroker broker = new KafkaBroker(settings);
        broker.format();
        broker.resume();
        return broker;
    }

    /** Starts on a folder that outlasts it, and that may hold an earlier broker's data. None of that expires. */
    public static KafkaBroker startOn(Path data) throws IOException {
        KafkaBroker broker = new KafkaBroker(Map.of(
                "log.dirs",
                data.toString(),
                "log.initial.task.delay.ms",
                "86400000",
                "log.cleaner.backoff.ms",
                "86400000",
                "log.cleaner.min.compaction.lag.ms",
                Long.toString(Long.MAX_VALUE / 2)));
        if (!Files.exists(data)) {
            broker.format();
        }
        broker.resume();
        return broker;
    }

    /** Prepares another broker, whose controller is this one, and does not start it. */
    KafkaBroker peer(int id, Map<String, String> settings) throws IOException {
        KafkaBroker peer = new KafkaBroker(id, clusterId, controller, settings);
        peer.format();
        return peer;
    }

    Path configFile() {
        return home.resolve("server.properties");
    }

    private void format() throws IOException {
        Path file = configFile();
        try (Writer writer = Files.newBufferedWriter(file)) {
            config.store(writer, null);
        }
        String[] arguments = {"format", "--cluster-id=" + clusterId, "--config=" + file};
        if (StorageTool.execute(arguments, new PrintStream(OutputStream.nullOutputStream())) != 0) {
            throw new IOException("Could not format " + home);
        }
    }

    /** {@code HOST:PORT} of the listener that asks for no credentials. */
    public String servers() {
        return servers;
    }

    public String guardedServers() {
        return guardedServers;
    }

    /** The address of a topic or a prefix, as the command line takes it. */
    public String url(String name) {
        return "kafka://" + servers + "/" + name;
    }

    /** A name for a topic or a prefix that no other test has. */
    public static String unique(String name) {
        return name + "-" + UUID.randomUUID();
    }

    public void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    /** Starts again after {@link #stop}. */
    public void resume() {
        resume(Map.of());
    }

    /** Starts again with more settings, which last until the next {@link #stop}. */
    public void resume(Map<String, String> settings) {
        Properties all = new Properties();
        all.putAll(config);
        all.putAll(settings);
        server = new KafkaRaftServer(KafkaConfig.fromProps(all, false), Time.SYSTEM);
        server.startup();
    }

    public Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", servers));
    }

    /** Returns once the broker leads the partitions, which is some time after the controller has created them. */
    public void createTopic(String topic, int partitions) throws ExecutionException, InterruptedException {
        createTopic(new NewTopic(topic, partitions, (short) 1), partitions);
    }

    void createTopic(NewTopic definition, int partitions) throws ExecutionException, InterruptedException {
        String topic = definition.name();
        try (Admin admin = admin()) {
            admin.createTopics(List.of(definition)).all().get();
            Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                    .boxed()
                    .collect(Collectors.toMap(
                            partition -> new TopicPartition(topic, partition), unused -> OffsetSpec.latest()));
            await("the leader of " + topic)
                    .atMost(Child.PATIENCE)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .ignoreException(ExecutionException.class)
                    .until(() -> admin.listOffsets(ends).all().get().size() == partitions);
        }
    }

    public KafkaProducer<String, String> producer() {
        return producer(Map.of());
    }

    public KafkaProducer<String, String> producer(Map<String, String> properties) {
        Map<String, Object> all = new HashMap<>(properties);
        all.put("bootstrap.servers", servers);
        // A topic that was just created may refuse the first batch, and a second one must not overtake it.
        all.put("max.in.flight.requests.per.connection", "1");
        return new KafkaProducer<>(all, new StringSerializer(), new StringSerializer());
    }

    /** The committed messages of a topic, in order within each partition; none if it does not exist. */
    public List<ConsumerRecord<String, String>> read(String topic) {
        Map<String, Object> properties =
                Map.of("bootstrap.servers", servers, "isolation.level", "read_committed", "fetch.max.wait.ms", "10");
        try (var consumer = new KafkaConsumer<>(properties, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            List<ConsumerRecord<String, String>> messages = new ArrayList<>();
            if (!partitions.isEmpty()) {
                consumer.assign(partitions);
                consumer.seekToBeginning(partitions);
                Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
                while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                    consumer.poll(Duration.ofMillis(100)).forEach(messages::add);
                }
            }
            return messages;
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        Utils.delete(home.toFile());
    }
}
