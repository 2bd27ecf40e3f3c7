package dev.muster.view.terminal;

import dev.muster.log.read.Freshness;
import dev.muster.rules.SummaryText;
import dev.muster.view.drain.DrainAnswer;
import dev.muster.view.drain.DrainPlan;
import dev.muster.view.drain.DrainResult;
import dev.muster.view.drain.GroupImpact;
import dev.muster.view.terminal.Text.Tone;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Prints the answer of a drain check, or a plan. */
public final class DrainText {
    private static final int MAX_REASONS = 10;

    private DrainText() {}

    public static void print(Screen screen, DrainResult result) {
        if (result instanceof DrainAnswer answer) {
            printAnswer(screen, answer);
        } else {
            printPlan(screen, (DrainPlan) result);
        }
    }

    private static void printAnswer(Screen screen, DrainAnswer answer) {
        String nodes = SummaryText.list(answer.nodes()) + (answer.nodes().size() > 1 ? " together" : "");
        switch (answer.verdict()) {
            case SAFE -> screen.line(Tone.GOOD.of("SAFE"), " to drain " + nodes + ".");
            case UNSAFE -> screen.line(Tone.BAD.of("UNSAFE"), " to drain " + nodes + ".");
            case UNKNOWN -> screen.line(Tone.BAD.of("UNKNOWN"), " whether it is safe to drain " + nodes + ".");
        }
        basis(screen, answer.reasons(), answer.freshness());
        if (answer.claimedUntil() != null) {
            screen.line("Claimed until ", SummaryText.time(answer.claimedUntil()), "; begin the drain before then.");
        }
        if (!answer.draining().isEmpty()) {
            screen.line("Counted as already draining: ", SummaryText.list(answer.draining()), ".");
        }
        claimed(screen, answer.claimed());
        if (!answer.batch().isEmpty()) {
            screen.line("Batch work there may be interrupted: ", SummaryText.list(answer.batch()), ".");
        }
        if (!answer.agents().isEmpty()) {
            screen.line("Their own agents stop with them: ", SummaryText.list(answer.agents()), ".");
        }
        if (!answer.unseenChecks().isEmpty()) {
            screen.line(Tone.WARNING.of("Checks are not seen for " + SummaryText.list(answer.unseenChecks()) + "."));
        }
        name(
                screen,
                "Nothing will serve meanwhile in: ",
                answer.passing().stream().filter(group -> group.availableAfter() == 0 && group.desired() > 0));
        name(screen, "No other node has room for: ", answer.stranded().stream());
        name(
                screen,
                "Room elsewhere is not known for: ",
                Stream.concat(answer.blocking().stream(), answer.passing().stream())
                        .filter(group -> group.stranded() == null));
        groups(
                screen,
                "Over budget or not serving after the drain",
                answer.blocking().stream().filter(GroupImpact::overBudget));
        groups(screen, "Without room", answer.blocking().stream().filter(group -> !group.overBudget()));
        groups(screen, "Over budget, but allowed", answer.passing().stream().filter(GroupImpact::overBudget));
        groups(
                screen,
                "Within budget, or no worse than now",
                answer.passing().stream().filter(group -> !group.overBudget()));
    }

    private static void printPlan(Screen screen, DrainPlan plan) {
        int planned = plan.waves().stream().mapToInt(List::size).sum();
        String waves = SummaryText.count(planned, "node") + " can be drained in "
                + SummaryText.count(plan.waves().size(), "wave") + ".";
        switch (plan.verdict()) {
            case SAFE -> screen.line(Tone.GOOD.of(waves));
            case UNSAFE ->
                screen.line(
                        Tone.BAD.of(SummaryText.count(plan.blocked().size(), "node") + " BLOCKED"),
                        planned == 0 ? "." : "; " + waves);
            case UNKNOWN -> screen.line(Tone.BAD.of("UNKNOWN"), " which nodes are safe to drain.");
        }
        basis(screen, plan.reasons(), plan.freshness());
        claimed(screen, plan.claimed());
        if (plan.waves().size() > 1) {
            screen.line("Work moves with each wave: drain the first, and ask again.");
        }
        Function<String, String> name = id -> plan.names().getOrDefault(id, id);
        screen.table(
                "Waves",
                "WAVE|NODES",
                IntStream.range(0, plan.waves().size()).boxed().toList(),
                wave -> List.of(
                        wave + 1,
                        plan.waves().get(wave).stream().map(name).sorted().collect(Collectors.joining(" "))));
        screen.table(
                "Blocked even alone",
                "NODE|JOBS|WHY",
                plan.blocked(),
                blocked -> List.of(
                        name.apply(blocked.node()),
                        SummaryText.list(blocked.jobs()),
                        blocked.reasons().get(0)));
    }

    public static void waiting(Screen screen, String why) {
        screen.line("Waiting: " + why + ".");
    }

    /** Says why there is no answer, or how old the data behind it is. */
    private static void basis(Screen screen, List<String> reasons, Map<String, Freshness> freshness) {
        reasons.stream().limit(MAX_REASONS).forEach(reason -> screen.line("  - ", reason));
        if (reasons.size() > MAX_REASONS) {
            screen.line("  - and " + (reasons.size() - MAX_REASONS) + " more; --json lists them");
        }
        freshness.forEach(screen::freshness);
        if (reasons.isEmpty() && !freshness.values().stream().allMatch(Freshness::live)) {
            screen.line(Tone.WARNING.of("With --allow-stale this answer is about that time, not about now."));
        }
    }

    private static void claimed(Screen screen, List<String> nodes) {
        if (!nodes.isEmpty()) {
            screen.line("Claimed for a drain in the last two minutes: ", SummaryText.list(nodes), ".");
        }
    }

    private static void name(Screen screen, String words, Stream<GroupImpact> groups) {
        List<String> names =
                groups.map(group -> group.title() + " (" + group.group() + ")").toList();
        if (!names.isEmpty()) {
            screen.line(Tone.WARNING.of(words + SummaryText.list(names) + "."));
        }
    }

    private static void groups(Screen screen, String title, Stream<GroupImpact> groups) {
        screen.table(
                title,
                "JOB|GROUP|DESIRED|AVAILABLE|UNAVAILABLE|BUDGET|BECAUSE",
                groups.toList(),
                group -> List.of(
                        group.title(),
                        group.group(),
                        group.desired(),
                        group.available() + " -> " + group.availableAfter(),
                        (group.blocks() ? Tone.BAD : Tone.PLAIN)
                                .of(group.unavailable() + " -> " + group.unavailableAfter()),
                        Objects.toString(group.maxUnavailable(), group.overBudget() ? "not all" : "no limit"),
                        group.onNodes() + " here"
                                + (group.atOnce() < group.onNodes() ? " (" + group.atOnce() + " at a time)" : "")
                                + (group.onDraining() > 0 ? ", " + group.onDraining() + " on draining nodes" : "")
                                + (group.reserved() > 0 ? ", " + group.reserved() + " reserved" : "")
                                + (group.warmingUp() > 0 ? ", " + group.warmingUp() + " warming up" : "")));
    }
}
