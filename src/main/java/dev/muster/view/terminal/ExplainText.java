package dev.muster.view.terminal;

import dev.muster.log.row.RuleSettingsRow;
import dev.muster.view.explain.Explanation;
import dev.muster.view.explain.RuleEntry;
import dev.muster.view.explain.RuleEntry.State;
import dev.muster.view.explain.Setting;
import dev.muster.view.terminal.Text.Tone;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Prints an {@link Explanation}, the most pressing rule first. */
final class ExplainText {

    private static final int MAX_ENTRIES = 40;
    private static final String INDENT = "  ";

    private final Screen screen;

    ExplainText(Screen screen) {
        this.screen = screen;
    }

    /** @param ofNode whether it is about a node, whose entries then name their jobs */
    void print(String title, Explanation explanation, boolean ofNode) {
        screen.freshness(explanation.cluster(), explanation.freshness());
        screen.heading(title);
        if (explanation.doubt() != null) {
            screen.line(Tone.BAD.of("No rule can be called quiet: " + explanation.doubt() + "."));
        }
        explanation.notes().forEach(screen::line);
        List<RuleEntry> entries = explanation.rules().stream()
                .sorted(Comparator.comparing(RuleEntry::state))
                .toList();
        screen.shown(entries, MAX_ENTRIES).forEach(entry -> print(entry, ofNode));
        screen.rest(entries, MAX_ENTRIES, "");
    }

    private void print(RuleEntry entry, boolean ofNode) {
        screen.line();
        screen.line(
                Tone.STRONG.of(entry.rule().toString()),
                subject(entry, ofNode),
                ": ",
                tone(entry.state()).of(entry.state().toString()));
        screen.line(INDENT, entry.reason());
        if (entry.summary() != null) {
            screen.line(INDENT, entry.summary());
        }
        entry.notes().forEach(note -> screen.line(INDENT, note));
        if (entry.state() != State.OFF) {
            settings(entry.settings());
        }
    }

    private static String subject(RuleEntry entry, boolean ofNode) {
        List<String> parts = new ArrayList<>();
        if (ofNode && entry.job() != null) {
            parts.add(", job " + entry.namespace() + "/" + entry.job());
        }
        if (entry.group() != null && !entry.group().equals("default")) {
            parts.add(", group " + entry.group());
        }
        if (!ofNode && entry.node() != null) {
            parts.add(", node " + Objects.requireNonNullElse(entry.nodeName(), entry.node()));
        }
        if (entry.device() != null) {
            parts.add(", device " + entry.device());
        }
        return String.join("", parts);
    }

    /** A line for each origin, and the defaults last. */
    private void settings(Map<String, Setting> settings) {
        Map<String, List<String>> byOrigin = new LinkedHashMap<>();
        settings.forEach((key, setting) -> byOrigin.computeIfAbsent(setting.from(), from -> new ArrayList<>())
                .add(key + " " + setting.value()));
        List<String> defaults = byOrigin.remove(RuleSettingsRow.DEFAULT);
        byOrigin.forEach((from, values) -> screen.line(
                INDENT,
                "From " + (from.startsWith("override") ? from : "the " + from) + ": " + String.join(", ", values)));
        if (defaults != null) {
            defaults.remove("enabled true");
            screen.line(INDENT, Tone.FAINT.of("By default: " + String.join(", ", defaults)));
        }
    }

    private static Tone tone(State state) {
        return switch (state) {
            case FIRING, UNKNOWN -> Tone.BAD;
            case WAITING, EXCUSED -> Tone.WARNING;
            case QUIET -> Tone.GOOD;
            case OFF -> Tone.FAINT;
        };
    }
}
