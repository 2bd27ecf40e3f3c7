package dev.muster.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scripts rely on what {@code --json} prints, and that is the fields of these records. */
class JsonAnswersTest {
    @ParameterizedTest
    @CsvSource({
        "status,      overview,     view.report.Overview",
        "status,      job,          view.report.JobReport",
        "status,      node,         view.report.NodeReport",
        "status,      queue,        view.report.QueueReport",
        "status,      job summary,  view.report.JobSummary",
        "status,      node summary, view.report.NodeSummary",
        "status,      job on node,  view.report.JobOnNode",
        "status,      freshness,    log.read.Freshness",
        "drain-check, answer,       view.drain.DrainAnswer",
        "drain-check, group,        view.drain.GroupImpact",
        "drain-check, plan,         view.drain.DrainPlan",
        "drain-check, blocked node, view.drain.DrainPlan$Blocked"
    })
    void shouldHaveExactlyTheFieldsThatTheManualPromises(String page, String object, String type) throws Exception {
        Matcher row = Pattern.compile("(?m)^\\| \\*" + object + "\\* \\| `([^`]+)`")
                .matcher(Files.readString(Path.of("docs", page + ".md")));

        assertThat(row.find()).as("a row for %s", object).isTrue();
        assertThat(Class.forName("dev.muster." + type).getRecordComponents())
                .extracting(RecordComponent::getName)
                .containsExactly(row.group(1).split(" ", -1));
    }
}
