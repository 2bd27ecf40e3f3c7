package dev.muster.view.terminal;

import dev.muster.log.read.Cluster;
import dev.muster.log.row.ViolationRow;
import dev.muster.rules.SummaryText;
import dev.muster.view.backtest.Comparison;
import dev.muster.view.backtest.Comparison.Pair;
import dev.muster.view.report.Episodes;
import dev.muster.view.terminal.Text.Tone;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;

/** Prints how a backtest's episodes differ from those that fired. */
public record BacktestText(Screen screen, Cluster cluster) {
    private static final String COLUMNS = "FIRES|SEVERITY|RULE|SUBJECT|";

    public void print(Comparison result) {
        screen.line(
                "Cluster ",
                Tone.STRONG.of(cluster.name()),
                ", from " + SummaryText.time(result.since()) + " to " + SummaryText.time(result.until()) + ".");
        screen.line(Tone.STRONG.of(verdict(result)));
        screen.table("Added: these would have fired", COLUMNS + "OPEN FOR", result.added(), this::cells);
        screen.table("Removed: these would not have fired", COLUMNS + "OPEN FOR", result.removed(), this::cells);
        screen.table(
                "Moved: these would have fired at another time",
                COLUMNS + "BY",
                result.moved(),
                pair -> cells(pair.episode(), shift(pair)));
        screen.table(
                "These would have had another severity or other labels",
                COLUMNS + "CHANGE",
                result.regraded(),
                pair -> cells(pair.episode(), grade(pair.was()) + " becomes " + grade(pair.episode())));
        screen.table(
                "Uncertain: the replay does not repeat these, but they go back to before the journal",
                COLUMNS + "OPEN FOR",
                result.uncertain(),
                this::cells);
        screen.table(
                "Not judged",
                "FROM|FOR|WHY",
                result.unjudged(),
                part -> List.of(
                        SummaryText.time(part.from()),
                        SummaryText.age(Duration.between(part.from(), part.until())),
                        part.why()));
        screen.line();
        screen.line(Tone.FAINT.of("source-stale and source-at-risk run on the wall clock, and are not compared."));
    }

    private static String verdict(Comparison result) {
        if (result.differs() || !result.uncertain().isEmpty()) {
            return "Episodes: %d same, %d added, %d removed, %d moved%s%s."
                    .formatted(
                            result.same(),
                            result.added().size(),
                            result.removed().size(),
                            result.moved().size(),
                            also(result.regraded(), "with another severity or other labels"),
                            also(result.uncertain(), "uncertain"));
        }
        return (result.unjudged().isEmpty() ? "No difference: " : "No difference in what could be judged: ")
                + (result.same() == 0
                        ? "nothing began to fire, and nothing would have."
                        : SummaryText.count(result.same(), "episode") + " fired, and would again.");
    }

    private static String also(List<?> episodes, String what) {
        return episodes.isEmpty() ? "" : "; " + episodes.size() + " " + what;
    }

    private static String grade(ViolationRow episode) {
        return episode.severity() + (episode.labels().isEmpty() ? "" : " " + new TreeMap<>(episode.labels()));
    }

    private List<?> cells(ViolationRow episode) {
        return cells(
                episode,
                episode.resolvedAt() == null
                        ? "still open"
                        : SummaryText.age(Duration.between(episode.firedAt(), episode.resolvedAt())));
    }

    private List<?> cells(ViolationRow episode, String last) {
        return List.of(
                SummaryText.time(episode.firedAt()),
                episode.severity(),
                episode.rule(),
                Episodes.subject(episode, cluster.rows()),
                last);
    }

    private static String shift(Pair pair) {
        return SummaryText.age(pair.shift().abs()) + (pair.shift().isNegative() ? " earlier" : " later");
    }
}
