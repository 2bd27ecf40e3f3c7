package dev.muster.connector.alertmanager;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.contract.Manual;
import dev.muster.input.update.SourceStatus;
import dev.muster.input.update.SourceStatusBuilder;
import dev.muster.job.Rig;
import dev.muster.job.Story;
import dev.muster.log.row.SourceState;
import dev.muster.rules.Policy;
import dev.muster.rules.RecordingContext;
import dev.muster.rules.Rules;
import dev.muster.rules.SettingsRows;
import dev.muster.rules.source.FreshnessLogic;
import dev.muster.state.source.FreshnessState;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Violation;
import dev.muster.testing.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Replays the worked examples of docs/rules.md and docs/concepts.md under the default settings, and holds their timelines
 * and alerts to the result.
 *
 * <p>An example is a {@code text} block: the timeline, a blank line, and the alert. Its input is {@code
 * src/test/resources/examples/NAME.jsonl}. The updates before 10:00 set the scene, and the timeline has a line for each
 * later one that is not a heartbeat, and for each change of the episode.
 */
class ManualExamplesTest {
    private static final Manual RULES = Manual.page("rules.md");
    private static final Manual CONCEPTS = Manual.page("concepts.md");
    private static final long START = Story.START.toEpochMilli();
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final Pattern STEP = Pattern.compile("(?m)^(\\S+) +(waiting|firing|over|resolved)?");
    private static final Pattern DEFAULT = Pattern.compile("`(\\w+)` \\((\\d[^)]*)\\)");

    /** @param inputTimes when something happened to the cluster */
    private record Result(List<Long> inputTimes, List<Violation> violations) {}

    @Test
    void shouldHaveOneHeadingForEachRule() {
        assertThat(RULES.text().lines().filter(line -> line.startsWith("## ")))
                .containsExactlyInAnyOrderElementsOf(Rules.ALL.stream()
                        .map(rule -> "## `" + rule.name() + "`")
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void shouldShowWhatTheRuleDoes(Rule rule) throws Exception {
        Result result = switch (rule) {
            case SOURCE_STALE ->
                watchNomad(5, status -> status.state(SourceState.STALE).problem("Nomad does not accept connections"));
            case SOURCE_AT_RISK ->
                watchNomad(
                        20,
                        status -> status.risk(
                                "the Nomad server nomad-2.global (10.0.0.2) has left: 2 of 3 servers are alive"));
            default -> replay(rule.toString());
        };

        assertExample(section(rule), rule, result);
    }

    @Test
    void shouldShowHowAnExcuseEnds() throws Exception {
        assertExample(CONCEPTS.section("Excuses"), Rule.AVAILABILITY, replay("excuses"));
    }

    @ParameterizedTest
    @EnumSource
    void shouldQuoteTheDefaultsOfTheRule(Rule rule) {
        String text = section(rule).text() + (rule == Rule.AVAILABILITY ? CONCEPTS.text() : "");
        Map<String, String> defaults =
                SettingsRows.of(Policy.DEFAULTS).get(0).rules().get(rule.toString());

        assertThat(DEFAULT.matcher(text).results())
                .allSatisfy(quoted -> assertThat(defaults).containsEntry(quoted.group(1), quoted.group(2)));
    }

    private static Manual section(Rule rule) {
        return RULES.section("`" + rule + "`");
    }

    private static void assertExample(Manual section, Rule rule, Result result) {
        assertThat(section.examples("text")).as("the example of %s", rule).hasSize(1);
        String[] example = section.examples("text").iterator().next().split("\n\n", 2);
        Violation fired = result.violations().get(0);

        assertThat(result.violations())
                .as("one episode, and no other rule")
                .allMatch(each ->
                        each.rule() == rule && each.subject().equals(fired.subject()) && each.since() == fired.since());
        assertThat(STEP.matcher(example[0]).results().map(step -> step.group().replaceAll(" +", " ")))
                .containsExactlyElementsOf(timeline(result));
        assertThat(example[1]).isEqualToNormalizingWhitespace(text(Alert.of(fired, "default", START, START)));
    }

    private static List<String> timeline(Result result) {
        Violation last = result.violations().get(result.violations().size() - 1);
        NavigableMap<Long, String> steps = new TreeMap<>();
        result.inputTimes().forEach(time -> steps.put(time, ""));
        steps.put(last.since(), "waiting");
        steps.put(last.firedAt(), "firing");
        if (!last.firing()) {
            steps.put(last.until(), "over");
            steps.put(last.resolvedAt(), "resolved");
        }
        return steps.tailMap(START).entrySet().stream()
                .map(step -> TIME.format(Instant.ofEpochMilli(step.getKey())) + " " + step.getValue())
                .toList();
    }

    /** The name, the severity, the labels that not every alert has, and the summary. */
    private static String text(Alert alert) {
        Map<String, String> labels = new TreeMap<>(alert.labels());
        labels.keySet().removeAll(List.of("alertname", "severity", "cluster"));
        return Stream.of(
                        Stream.of(alert.name(), "severity=" + alert.labels().get("severity")),
                        labels.entrySet().stream().map(Object::toString),
                        Stream.of(alert.annotations().get("summary")))
                .flatMap(words -> words)
                .collect(joining(" "));
    }

    private static Result replay(String name) throws Exception {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/examples", name + ".jsonl"));
        try (Rig rig = new Rig("")) {
            for (String line : lines) {
                rig.feed(line);
            }
            rig.end();
            return new Result(
                    lines.stream()
                            .map(Output::json)
                            .filter(update -> !update.get("kind").asText().equals("heartbeat"))
                            .map(update ->
                                    Instant.parse(update.get("time").asText()).toEpochMilli())
                            .toList(),
                    rig.violations());
        }
    }

    /** A live Nomad reports each second, and has a fault from 10:00 for some minutes. Without contact it holds its clock. */
    private static Result watchNomad(int minutes, UnaryOperator<SourceStatusBuilder> fault) {
        long mended = START + minutes * 60_000L;
        long heard = START - 60_000;
        FreshnessLogic logic = new FreshnessLogic(1, Policy.DEFAULTS, FreshnessState.INITIAL, heard);
        RecordingContext context = new RecordingContext();
        for (long now = heard; now <= mended + 60_000; now += 1000) {
            SourceStatusBuilder status = SourceStatus.of("Nomad", SourceState.LIVE);
            if (now >= START && now < mended) {
                status = fault.apply(status);
            }
            heard = status.state() == SourceState.LIVE ? now : START;
            logic.advance(heard, span -> {});
            logic.hear(status.lastHeard(heard).build(), heard + 1, now, span -> {});
            logic.judge(logic.trust(now), context.at(now));
        }
        return new Result(List.of(START, mended), context.violations);
    }
}
