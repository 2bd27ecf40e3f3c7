package dev.muster.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.input.Wtf8;
import dev.muster.log.Json;
import dev.muster.log.RecordCodec;
import dev.muster.log.row.JobStatsRow;
import dev.muster.scheduler.nomad.Events;
import dev.muster.testing.Output;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

/** JSON allows half a surrogate pair in a string, and UTF-8 has no bytes for it. */
class LoneSurrogateTest {
    private static final List<String> ESCAPED =
            List.of("a\\ud800", "a\\ud801", "a\\udc00", "a?", "a\\ud800b", "a\\ud800\\udc00");
    private static final List<String> NAMES =
            ESCAPED.stream().map(name -> Output.json('"' + name + '"').asText()).toList();

    @Test
    void shouldKeepJobsApartThatDifferOnlyInOne() throws Exception {
        Story story = new Story();
        ESCAPED.forEach(name -> story.add(0, "job", "'job':'%s','groups':[{'name':'%1$s','count':1}]".formatted(name)));

        List<JobStatsRow> rows = Rig.replay(story.lines(), "").rows("job-stats").stream()
                .map(row -> (JobStatsRow)
                        RecordCodec.read(Json.bytes(row)).orElseThrow().row())
                .toList();

        assertThat(rows).extracting(JobStatsRow::job).containsExactlyInAnyOrderElementsOf(NAMES);
        assertThat(rows).allSatisfy(row -> assertThat(row.groups()).containsOnlyKeys(Wtf8.escape(row.job())));
    }

    @Test
    void shouldKeepNomadsAllocationsApart() throws Exception {
        List<String> frames = ESCAPED.stream()
                .map(name -> Events.frame(12, Events.allocation(12, "NAME")).replace("NAME", name))
                .toList();

        assertThat(Rig.replay(frames, "").rows("runs"))
                .extracting(row -> row.get("task").asText())
                .containsExactlyInAnyOrderElementsOf(NAMES);
    }

    @Test
    void shouldSpellThemOutForAReceiverOfValidUnicode() {
        assertThat(NAMES.stream().map(Wtf8::escape))
                .doesNotHaveDuplicates()
                .allMatch(StandardCharsets.UTF_8.newEncoder()::canEncode)
                .contains("a\ud800\udc00");
    }
}
