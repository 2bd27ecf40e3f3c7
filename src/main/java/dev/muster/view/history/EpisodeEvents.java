package dev.muster.view.history;

import static java.util.Objects.requireNonNullElse;

import dev.muster.log.OutputRecord;
import dev.muster.log.read.Period;
import dev.muster.log.row.ViolationRow;
import dev.muster.view.Display;
import dev.muster.view.report.Episodes;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Lists when episodes fired and resolved. One that was already firing when the period began is listed too. */
final class EpisodeEvents implements Consumer<OutputRecord> {
    private final Focus focus;
    private final Period period;
    private final EventList events;

    /** By key, those that fired before the period and are not known to have ended before it. */
    private final Map<String, ViolationRow> carried = new HashMap<>();

    EpisodeEvents(Focus focus, Period period, EventList events) {
        this.focus = focus;
        this.period = period;
        this.events = events;
    }

    @Override
    public void accept(OutputRecord record) {
        String key = record.header().key();
        if (!(record.row() instanceof ViolationRow episode)) {
            if (record.header().time().isBefore(period.since())) {
                carried.remove(key);
            }
            return;
        }
        if (!record.header().cluster().equals(focus.cluster().name()) || !focus.concerns(episode)) {
            return;
        }
        Instant resolvedAt = episode.resolvedAt();
        if (resolvedAt != null && resolvedAt.isBefore(period.since())) {
            carried.remove(key);
            return;
        }
        if (period.contains(episode.firedAt())) {
            addFiring(key, episode);
        } else if (episode.firedAt().isBefore(period.since())) {
            carried.put(key, episode);
        }
        if (resolvedAt != null && period.contains(resolvedAt)) {
            Instant until = requireNonNullElse(episode.until(), resolvedAt);
            events.add(event(resolvedAt, "resolved", episode).until(until).build(), key, 1);
        }
    }

    /** Call it after the last record. */
    void finish() {
        carried.forEach(this::addFiring);
    }

    private void addFiring(String key, ViolationRow episode) {
        String summary = Episodes.summary(episode, focus.cluster().rows());
        events.add(event(episode.firedAt(), "firing", episode).summary(summary).build(), key, 0);
    }

    private EventBuilder event(Instant time, String event, ViolationRow episode) {
        return Event.at(time, focus.cluster().name(), Kind.EPISODE, event)
                .rule(Display.label(episode.rule()))
                .severity(episode.severity())
                .namespace(episode.namespace())
                .job(episode.job())
                .group(episode.group())
                .node(episode.node())
                .nodeName(episode.nodeName())
                .device(episode.device())
                .since(episode.began())
                .subject(Episodes.subject(episode, focus.cluster().rows()));
    }
}
