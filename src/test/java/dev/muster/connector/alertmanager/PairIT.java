package dev.muster.connector.alertmanager;

import static dev.muster.connector.alertmanager.Episodes.firing;
import static dev.muster.connector.alertmanager.Episodes.resolved;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.muster.config.AlertSettingsBuilder;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import dev.muster.state.violation.Violation;
import dev.muster.testing.Alertmanager;
import dev.muster.testing.Alertmanager.Notice;
import dev.muster.testing.Alertmanager.Notification;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.SharedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several Musters and one real Alertmanager, which has the shipped routes with shorter waits. */
@Order(2)
class PairIT {
    private static final String OUTAGE = "MusterAvailability";
    private static final String WATCHDOG = "MusterWatchdog";
    private static final String JOB = "'kind':'job','job':'web','groups':[{'count':1}]";

    @SharedBroker
    private static KafkaBroker kafka;

    @TempDir
    private Path folder;

    @AutoClose
    private Alertmanager alertmanager;

    @BeforeEach
    void start() throws IOException {
        alertmanager = Alertmanager.start(Files.readString(Path.of("conf/alertmanager.yaml"))
                .replace("group_wait: 30s", "group_wait: 0s")
                .replaceAll("group_interval: \\dm", "group_interval: 1s")
                .replace("repeat_interval: 50s", "repeat_interval: 500ms"));
    }

    @Test
    void shouldPageOnceThoughEachMusterIsKilledInTurn() throws Exception {
        String whole = topic(JOB, task("t1", "running"));
        // A Muster that begins during the outage has not seen its cause.
        String recent = topic(JOB);
        try (MusterProcess a = muster("a", whole);
                MusterProcess b = muster("b", whole)) {
            a.await(
                    "both watchdogs",
                    () -> !pings("-a").isEmpty() && !pings("-b").isEmpty());
            send(whole, task("t1", "lost"));
            a.await("the page", () -> !pages().isEmpty());
            a.kill();
            outliveTheLease(b);
            assertThat(alertmanager.firing(WATCHDOG))
                    .extracting(alert -> alert.at("/labels/replica").asText())
                    .doesNotContain("a");

            try (MusterProcess again = muster("a", recent)) {
                again.await("it to fire", () -> again.stdout().contains("\"cause\":\"new\""));
                b.kill();
                outliveTheLease(again);
                assertThat(pages()).extracting(Notice::status).containsExactly("firing");

                send(recent, task("t2", "running"));
                again.await("the resolution", () -> pages().size() > 1);
            }
        }
        assertThat(pages())
                .extracting(Notice::status, page -> page.labels().get("cause"))
                .containsExactly(tuple("firing", "node-failure"), tuple("resolved", "node-failure"));
    }

    @Test
    void shouldEndAnAlertOnlyOnceNoReplicaThatSeesRenewsIt() throws Exception {
        Violation outage = firing("web", 0);
        try (Delivering a = replica("a", Duration.ofMinutes(1));
                Delivering b = replica("b", Duration.ofMinutes(1));
                Delivering later = replica("a", Duration.ofMillis(1))) {
            b.post(outage).awaitIdle();
            a.post(resolved(outage)).awaitIdle();
            assertThat(alertmanager.firing(OUTAGE)).hasSize(1);

            eventually(() -> {
                later.post(resolved(outage)).awaitIdle();
                return alertmanager.firing(OUTAGE).isEmpty();
            });
            b.extend(outage).awaitIdle();
            assertThat(alertmanager.firing(OUTAGE)).isEmpty();

            b.post(firing("web", 5000)).awaitIdle();
            later.post(resolved(outage)).awaitIdle();
            assertThat(alertmanager.firing(OUTAGE)).hasSize(1);
            assertThat(a.warnings()).isEmpty();
        }
    }

    @Test
    void shouldKeepEachReplicasOwnAlertsToItself() throws Exception {
        Violation stale = firing(Rule.SOURCE_STALE, Subject.CLUSTER, 0);
        Violation risk = firing(Rule.SOURCE_AT_RISK, Subject.CLUSTER, 0);
        long now = System.currentTimeMillis();
        Alert withheld = Alert.own("MusterAlertsWithheld", "warning", "prod", "behind", now, now + 600_000);
        try (Delivering a = replica("a", Duration.ofMinutes(1));
                Delivering b = replica("b", Duration.ofMinutes(1))) {
            a.post(stale, risk).post(withheld).awaitIdle();
            b.post(stale, risk).awaitIdle();
            b.post(resolved(stale), resolved(risk)).post(withheld).awaitIdle();

            assertThat(states("MusterSourceAtRisk")).containsExactly("a active");
            assertThat(states("MusterSourceStale")).containsExactly("a active");
            eventually(() -> states("MusterAlertsWithheld").equals(List.of("a suppressed", "b active")));
        }
    }

    @Test
    void shouldFeedEachSwitchFromOneMusterAndMakeATicketOfTheOthers() throws Exception {
        try (Delivering sender = new Delivering(Episodes.settings(alertmanager.url())).start()) {
            sender.post(watchdog("default", null))
                    .post(watchdog("production", "a"))
                    .post(watchdog("production", "b"))
                    .post(watchdog("production", null))
                    .post(watchdog("default", "a"))
                    .post(watchdog("west", null));
            eventually(() -> pings("").size() > 2
                    && alertmanager.notices().stream().distinct().count() == 6);
        }

        assertThat(alertmanager.notices().stream().distinct())
                .extracting(
                        Notice::receiver,
                        notice -> notice.labels().get("cluster"),
                        notice -> notice.labels().get("replica"))
                .containsExactlyInAnyOrder(
                        tuple("dead-mans-switch", "default", null),
                        tuple("dead-mans-switch-a", "production", "a"),
                        tuple("dead-mans-switch-b", "production", "b"),
                        tuple("tickets", "production", null),
                        tuple("tickets", "default", "a"),
                        tuple("tickets", "west", null));
        assertThat(alertmanager.notices())
                .filteredOn(notice -> notice.receiver().equals("tickets"))
                .hasSize(3);
    }

    /** Waits until whatever the dead Muster sent last has expired, and Alertmanager has had time to say so. */
    private void outliveTheLease(MusterProcess survivor) {
        Instant end = alertmanager.firing(OUTAGE).stream()
                .map(alert -> Instant.parse(alert.path("endsAt").asText()))
                .findFirst()
                .orElseThrow()
                .plusSeconds(3);
        survivor.await(
                "a sign of life after the lease",
                () -> alertmanager.notifications().stream()
                        .anyMatch(each -> each.received().isAfter(end)));
    }

    private MusterProcess muster(String replica, String topic) throws IOException {
        Path settings = Files.writeString(folder.resolve(replica + ".yaml"), """
                cluster: production
                replica: %s
                alerts: {renew: 1s, lease: 15s}
                rules: {availability: {for: 1s, clearAfter: 1s, grace: 1s}}
                """.formatted(replica));
        return MusterProcess.start(
                "run",
                "--input",
                kafka.url(topic),
                "--alertmanager",
                alertmanager.url(),
                "--config",
                settings.toString());
    }

    private Delivering replica(String name, Duration renew) {
        return new Delivering(AlertSettingsBuilder.builder(Episodes.settings(alertmanager.url()))
                        .replica(name)
                        .renew(renew)
                        .build())
                .start();
    }

    private static Alert watchdog(String cluster, @Nullable String replica) {
        long now = System.currentTimeMillis();
        return Alert.own(WATCHDOG, "none", cluster, "alive", now, now + 600_000).from(replica);
    }

    private static String task(String id, String state) {
        return "'kind':'task','job':'web','task':'%s','instance':0,'node':'n1','state':'%s'".formatted(id, state);
    }

    private static String topic(String... updates) throws Exception {
        String topic = KafkaBroker.unique("pair");
        kafka.createTopic(topic, 1);
        send(topic, updates);
        return topic;
    }

    private static void send(String topic, String... updates) throws Exception {
        try (KafkaProducer<String, String> producer = kafka.producer()) {
            for (String fields : updates) {
                String update = "{'time':'%s',%s}".formatted(Instant.now(), fields);
                producer.send(new ProducerRecord<>(topic, update.replace('\'', '"')))
                        .get();
            }
        }
    }

    /** The pager's notices of the outage. A starved machine may also make a Muster say that it is blind. */
    private List<Notice> pages() {
        return alertmanager.notices().stream()
                .filter(notice ->
                        notice.receiver().equals("pager") && notice.name().equals(OUTAGE))
                .toList();
    }

    private List<Notification> pings(String suffix) {
        return alertmanager.notifications().stream()
                .filter(each -> each.receiver().equals("dead-mans-switch" + suffix))
                .toList();
    }

    private List<String> states(String name) {
        return alertmanager.firing(name).stream()
                .map(alert -> alert.at("/labels/replica").asText() + " "
                        + alert.at("/status/state").asText())
                .sorted()
                .toList();
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Child.PATIENCE).until(condition);
    }
}
