package dev.muster.view.terminal;

import dev.muster.log.read.Freshness;
import dev.muster.log.read.Rows;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.SummaryText;
import dev.muster.view.Display;
import dev.muster.view.report.Episodes;
import dev.muster.view.terminal.Text.Tone;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Prints open violations, or what their absence means. */
record ViolationText(Screen screen, Rows rows, Freshness freshness, boolean past) {
    /**
     * The limit applies per severity and rule, so that one system job missing on 2,000 nodes hides no other violation.
     */
    private static final int MAX_PER_KIND = 5;

    void print(List<ViolationRow> open) {
        if (open.isEmpty()) {
            screen.line();
            screen.line(
                    switch (freshness.state()) {
                        case LIVE -> Tone.GOOD.of("No open violations.");
                        case ENDED -> Tone.PLAIN.of("No violation was open when the replay ended.");
                        case PAST, PARTIAL -> Tone.PLAIN.of("No violation was open then.");
                        case CATCHING_UP, STALE, UNKNOWN ->
                            Tone.BAD.of("Whether violations " + (past ? "were open then" : "are open now")
                                    + " is unknown.");
                    });
            return;
        }
        screen.heading("Open violations: " + Display.counts(open, episode -> Display.label(episode.rule())));
        open.stream()
                .collect(Collectors.groupingBy(ViolationText::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(alike -> {
                    screen.shown(alike, MAX_PER_KIND).forEach(this::print);
                    screen.rest(
                            alike,
                            MAX_PER_KIND,
                            " of " + Display.label(alike.get(0).rule()));
                });
    }

    private void print(ViolationRow episode) {
        screen.line(
                (episode.severity().equals("warning") ? Tone.WARNING : Tone.BAD).of(kind(episode)),
                "  ",
                Tone.STRONG.of(Episodes.subject(episode, rows)),
                "  for " + SummaryText.age(Duration.between(episode.began(), freshness.reference())));
        screen.line("  ", Episodes.summary(episode, rows));
    }

    private static String kind(ViolationRow episode) {
        return episode.severity() + " " + Display.label(episode.rule());
    }
}
