package dev.muster.connector.alertmanager;

import static org.awaitility.Awaitility.await;

import dev.muster.config.AlertSettings;
import dev.muster.state.violation.Violation;
import dev.muster.testing.Child;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

/** A running courier, with its counters and its warnings. */
final class Delivering implements AutoCloseable {
    private final Map<String, Counter> counters = new HashMap<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Logger logger = (Logger) LogManager.getLogger(AlertSender.class);
    private final Level level = logger.getLevel();
    private final AbstractAppender appender;
    private final AlertSender sender;

    Delivering(AlertSettings settings, Duration timeout, int capacity) {
        URI url = settings.urls().get(0);
        appender = new AbstractAppender(url.toString(), null, null, false, Property.EMPTY_ARRAY) {
            @Override
            public void append(LogEvent event) {
                String message = event.getMessage().getFormattedMessage();
                if (event.getLevel().equals(Level.WARN) && message.contains(url + " ")) {
                    warnings.add(message.replace(url + " ", ""));
                }
            }
        };
        appender.start();
        logger.addAppender(appender);
        logger.setLevel(Level.WARN);
        sender = new AlertSender(
                new AlertmanagerApi(url, settings, timeout), settings, capacity, new UnregisteredMetricsGroup() {
                    @Override
                    public <C extends Counter> C counter(String name, C counter) {
                        counters.put(name, counter);
                        return counter;
                    }
                });
    }

    Delivering(AlertSettings settings) {
        this(settings, Child.PATIENCE, 1000);
    }

    Delivering start() {
        sender.start();
        return this;
    }

    Delivering post(Violation... violations) {
        Stream.of(violations).forEach(violation -> sender.post(Episodes.alert(violation), Long.MAX_VALUE, true));
        return this;
    }

    /** Renews an alert as a Muster does that cannot see. */
    Delivering extend(Violation violation) {
        sender.post(Episodes.alert(violation), Long.MAX_VALUE, false);
        return this;
    }

    Delivering post(Alert alert) {
        sender.post(alert, Long.MAX_VALUE, true);
        return this;
    }

    void postExpired(Violation violation) {
        sender.post(Episodes.alert(violation), 0, true);
    }

    void awaitIdle() throws InterruptedException {
        sender.awaitIdle(Child.PATIENCE);
    }

    void awaitCount(String counter, long least) {
        await(counter).atMost(Child.PATIENCE).until(() -> count(counter) >= least);
    }

    long count(String counter) {
        return counters.get(counter).getCount();
    }

    List<String> warnings() {
        return warnings;
    }

    @Override
    public void close() {
        sender.stop();
        logger.removeAppender(appender);
        logger.setLevel(level);
    }
}
