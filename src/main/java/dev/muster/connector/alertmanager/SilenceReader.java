package dev.muster.connector.alertmanager;

import dev.muster.input.BadInput;
import dev.muster.input.Silence;
import dev.muster.input.Wtf8;
import dev.muster.rules.sla.WindowMatch;
import dev.muster.state.sla.LabelMatcher;
import dev.muster.state.sla.Window;
import dev.muster.state.sla.WindowBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the maintenance windows of one cluster from the silences of all its Alertmanagers. */
final class SilenceReader {
    private static final Logger LOG = LoggerFactory.getLogger(SilenceReader.class);

    private final List<AlertmanagerApi> servers;
    private final String cluster;

    /** What was wrong at the last reading, so that each problem is logged once. */
    private Set<String> problems = Set.of();

    SilenceReader(List<AlertmanagerApi> servers, String cluster) {
        this.servers = servers;
        this.cluster = Wtf8.escape(cluster);
    }

    /** The windows that have not ended, or nothing if no server lists its silences. */
    Optional<List<Window>> read(long now) throws InterruptedException {
        Map<String, Window> newest = new TreeMap<>();
        Set<String> found = new HashSet<>();
        boolean listed = false;
        for (AlertmanagerApi server : servers) {
            Reply reply = server.silences(silences -> silences.forEach(silence -> {
                try {
                    Silence.window(silence)
                            .ifPresent(window -> newest.merge(window.id(), window, SilenceReader::newer));
                } catch (BadInput e) {
                    found.add(
                            "A maintenance silence at %s excuses nothing: %s".formatted(server.url(), e.getMessage()));
                }
            }));
            listed |= reply.kind() == Reply.Kind.ACCEPTED;
            if (reply.kind() != Reply.Kind.ACCEPTED) {
                found.add("The silences at %s cannot be read, and make no maintenance windows: %s"
                        .formatted(server.url(), reply.reason()));
            }
        }
        found.stream().filter(problem -> !problems.contains(problem)).forEach(LOG::warn);
        problems = found;
        List<Window> windows = newest.values().stream()
                .filter(window -> window.until() > now)
                .flatMap(window -> inThisCluster(window).stream())
                .toList();
        return listed ? Optional.of(windows) : Optional.empty();
    }

    /** Servers of one Alertmanager cluster hold the same silence, and one may lag. */
    private static Window newer(Window one, Window other) {
        return other.stamp().replaces(one.stamp()) ? other : one;
    }

    /** Settles the conditions on the label {@code cluster}, which the stages do not know. */
    private Optional<Window> inThisCluster(Window window) {
        Map<Boolean, List<LabelMatcher>> onCluster = window.matchers().stream()
                .collect(Collectors.partitioningBy(matcher -> matcher.name().equals("cluster")));
        return onCluster.getOrDefault(true, List.of()).stream()
                        .allMatch(matcher -> WindowMatch.accepts(matcher, cluster))
                ? Optional.of(WindowBuilder.builder(window)
                        .matchers(onCluster.getOrDefault(false, List.of()))
                        .build())
                : Optional.empty();
    }
}
