package dev.muster.view.metrics;

import dev.muster.log.read.Rows;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.ViolationRow;
import dev.muster.state.violation.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stretch of time in which a service's group was down. */
record DownTime(GroupId group, Instant from, Instant to) {
    /** Its length, less what its group's windows excuse. Those may overlap, and must come the earliest first. */
    Duration unexcused(List<MaintenanceRow> windows, Rows rows) {
        Duration length = Duration.between(from, to);
        Instant excusedTo = from;
        for (MaintenanceRow window : windows) {
            Instant start = window.from().isAfter(excusedTo) ? window.from() : excusedTo;
            Instant end = window.until().isBefore(to) ? window.until() : to;
            if (start.isBefore(end) && hasCause(window.causes(), rows)) {
                length = length.minus(Duration.between(start, end));
                excusedTo = end;
            }
        }
        return length;
    }

    /** A silence matches the cause that the alert fired with, and until then the one that it would fire with. */
    private boolean hasCause(@Nullable List<String> causes, Rows rows) {
        if (causes == null) {
            return true;
        }
        Stream<@Nullable String> fired = rows.episodes().stream()
                .filter(episode -> isOwn(episode.rule(), episode.namespace(), episode.job(), episode.group())
                        && episode.began().isBefore(to)
                        && (episode.until() == null || episode.until().isAfter(from)))
                .map(ViolationRow::cause);
        Stream<@Nullable String> waiting = rows.ruleStates().stream()
                .filter(state -> isOwn(state.rule(), state.namespace(), state.job(), state.group()))
                .map(RuleStateRow::cause);
        return Stream.concat(fired, waiting).filter(Objects::nonNull).limit(1).anyMatch(causes::contains);
    }

    private boolean isOwn(Rule rule, @Nullable String namespace, @Nullable String job, @Nullable String name) {
        return rule == Rule.AVAILABILITY
                && group.job().namespace().equals(namespace)
                && group.job().job().equals(job)
                && group.group().equals(name);
    }
}
