package dev.muster.cli;

import static dev.muster.view.Given.node;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.BadSetting;
import dev.muster.log.folder.Manifest;
import dev.muster.log.folder.StreamFolder;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.MaintenanceRow;
import dev.muster.log.row.MaintenanceRowBuilder;
import dev.muster.log.row.Row;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.StreamName;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.UpdateStatus;
import dev.muster.testing.Replay;
import dev.muster.view.Given;
import dev.muster.view.WrittenOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryCommandTest {
    private static final String UNTIL = "2026-03-02T10:10Z";

    @TempDir
    Path folder;

    private WrittenOutput output;

    @BeforeEach
    void open() {
        output = new WrittenOutput(folder);
    }

    /** A time of the day, as {@code mm:ss} after 10:00. */
    private static Instant at(String time) {
        return Instant.parse("2026-03-02T10:" + time + "Z");
    }

    private void write(String time, Row... rows) {
        output.write(at(time), List.of(rows));
    }

    private void remove(String time, Row row) {
        String line = output.removal(row).replaceFirst("\"time\":\"[^\"]*\"", "\"time\":\"" + at(time) + "\"");
        WrittenOutput.append(output.file(row.streamName()), line + "\n");
    }

    private void live(String from, String to) {
        live(from, to, row -> row);
    }

    /** Writes the {@code sources} row of each second. */
    private void live(String from, String to, UnaryOperator<SourcesRowBuilder> change) {
        for (Instant time = at(from); !time.isAfter(at(to)); time = time.plusSeconds(1)) {
            output.write(
                    time,
                    List.of(change.apply(SourcesRowBuilder.builder(Given.source(SourceState.LIVE, time)))
                            .build()));
        }
    }

    private static JobStatsRowBuilder version(String job, int version, int count) {
        return JobStatsRowBuilder.builder(service(job, count, count, 1)).specVersion(version);
    }

    private static ViolationRow resolved(ViolationRow episode, String time) {
        return ViolationRowBuilder.builder(episode)
                .state(ViolationRow.State.RESOLVED)
                .until(at(time))
                .resolvedAt(at(time))
                .build();
    }

    private static MaintenanceRow window(String job, String id, String from, String until) {
        return new MaintenanceRow("default", job, "main", id, at(from), at(until), "new disks", null, false);
    }

    private Called history(String since, String... args) {
        Stream<String> period = Stream.of("--since", at(since).toString(), "--until", UNTIL);
        return Called.command(
                "history", folder, Stream.concat(period, Stream.of(args)).toArray(String[]::new));
    }

    /** What is printed below the heading, without the day and the padding. */
    private String lines(String since, String... args) {
        return history(since, args)
                .out()
                .lines()
                .skip(3)
                .filter(line -> !line.equals("2026-03-02"))
                .map(line ->
                        line.replace("2026-03-02 ", "").replaceAll(" +", " ").strip() + "\n")
                .collect(Collectors.joining());
    }

    private void writeAnIncident() {
        live("00:00", "10:00");
        write(
                "00:00",
                version("web", 1, 2).build(),
                version("db", 1, 1).build(),
                node("n1").build(),
                node("n2").build());
        write("00:00.400", version("listed-late", 1, 1).build());
        write("00:30", window("db", "CHG-1", "01:00", "09:00"));
        write("01:30", node("n1").jobs(List.of("default/web")).activeTasks(1).build());
        write(
                "02:00",
                version("web", 2, 3).updateStatus(UpdateStatus.ROLLING_FORWARD).build());
        write(
                "02:30",
                version("web", 2, 3)
                        .updateStatus(UpdateStatus.ROLLING_FORWARD)
                        .failed(1)
                        .build());
        write(
                "03:00",
                node("n1")
                        .jobs(List.of("default/web"))
                        .draining(true)
                        .eligible(false)
                        .build());
        ViolationRow episode =
                Given.violation("web", at("03:00")).nodes(List.of("name-n1")).build();
        write("04:00", episode, node("n2").status(NodeStatus.DOWN).build());
        write("05:00", version("web", 2, 3).updateStatus(UpdateStatus.FAILED).build());
        write("06:00", resolved(episode, "06:00"), node("n1").eligible(false).build());
        write(
                "07:00",
                version("new", 0, 1).build(),
                Given.batch("child").parent("cron").build());
        remove("08:00", version("db", 1, 1).build());
    }

    @Test
    void shouldListEveryKindOfEventInOrder() {
        writeAnIncident();

        assertThat(lines("00:00")).isEqualTo("""
                10:01:00 window began default/db (main), CHG-1 (new disks)
                10:02:00 release new-version default/web, version 2, deployment under way, main scaled from 2 to 3
                10:03:00 node draining name-n1, ineligible
                10:04:00 node down name-n2
                10:04:00 firing availability default/web (main)
                web is short of instances.
                10:05:00 release deployment default/web, version 2, deployment failed
                10:06:00 node drain-ended name-n1
                10:06:00 resolved availability default/web (main), after 3m
                10:07:00 release added default/new, version 0
                10:08:00 release removed default/db, version 1
                10:09:00 window ended default/db (main), CHG-1, after 8m
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "we, new-version draining firing deployment drain-ended resolved",
        "db, began removed ended",
        "child, added",
        "--node name-n1, draining firing drain-ended resolved",
        "--node n2, down",
        "web --node n2, new-version down deployment"
    })
    void shouldNarrowTheListToAJobOrNode(String args, String events) {
        writeAnIncident();

        assertThat(history("00:00", (args + " --json").split(" ")).json().findValuesAsText("event"))
                .containsExactly(events.split(" "));
    }

    @Test
    void shouldNotCallCanariesThatAwaitPromotionPaused() {
        live("00:00", "10:00");
        JobStatsRowBuilder paused = version("web", 2, 2).updateStatus(UpdateStatus.ROLL_FORWARD_PAUSED);
        write("00:00", version("web", 2, 2).build());
        write("02:00", paused.awaitingPromotion(true).build());
        write("03:00", paused.awaitingPromotion(null).build());

        assertThat(lines("01:00")).isEqualTo("""
                10:02:00 release deployment default/web, version 2, deployment awaits the promotion of its canaries
                10:03:00 release deployment default/web, version 2, deployment paused
                """);
    }

    @Test
    void shouldNotTakeWhatWasRemovedForTheStartOfAnotherName() {
        live("00:00", "10:00");
        write(
                "00:00",
                version("web", 1, 1).build(),
                version("web-2", 1, 1).build(),
                node("n1").build(),
                node("n10").build());
        remove("02:00", version("web", 1, 1).build());
        remove("03:00", node("n1").build());

        assertThat(lines("00:00", "web")).isEqualTo("10:02:00 release removed default/web, version 1\n");
        assertThat(lines("00:00", "--node", "name-n1")).isEqualTo("10:03:00 node removed name-n1\n");
    }

    @Test
    void shouldListTheEpisodesOfAParentsChildrenAlsoOnceTheyAreRemoved() {
        live("00:00", "10:00");
        write(
                "00:00",
                Given.batch("cron").build(),
                Given.batch("run-2").parent("cron").build());
        List.of("cron/run-1", "run-2", "cron-2")
                .forEach(job -> write("05:00", Given.violation(job, at("04:00")).build()));

        assertThat(history("00:00", "cron", "--json").json().findValuesAsText("job"))
                .containsExactly("cron/run-1", "run-2");
    }

    @Test
    void shouldSayWhenTheTroubleEndedIfItsEpisodeResolvedLater() {
        live("00:00", "10:00");
        ViolationRow episode = resolved(Given.violation("web", at("03:00")).build(), "06:00");
        write("06:00", ViolationRowBuilder.builder(episode).until(at("05:30")).build());

        assertThat(lines("00:00"))
                .endsWith("10:06:00 resolved availability default/web (main), over at 10:05:30 after 2m30s\n");
    }

    @Test
    void shouldListWhatWasStillGoingOnWhenThePeriodBegan() {
        writeAnIncident();

        assertThat(lines("05:30")).startsWith("""
                2026-03-02, and still going on when the period began
                10:01:00 window began default/db (main), CHG-1 (new disks)
                10:04:00 firing availability default/web (main)
                web is short of instances.
                10:06:00 node drain-ended name-n1
                """);
        assertThat(lines("09:30")).isEqualTo("No events.\n");
    }

    @Test
    void shouldListAWindowOnceForAllItsGroupsAndOnlyAsFarAsItCounted() {
        live("00:00", "10:00");
        write(
                "00:10",
                window("a", "all", "01:00", "09:00"),
                window("b", "all", "01:00", "09:00"),
                window("a", "never", "05:00", "06:00"));
        write("02:00", window("a", "all", "01:00", "02:00"), window("b", "all", "01:00", "02:00"));
        remove("03:00", window("a", "never", "05:00", "06:00"));
        write(
                "04:00",
                MaintenanceRowBuilder.builder(window("b", "all", "04:00", "30:00"))
                        .causes(List.of("failure"))
                        .build());

        assertThat(lines("00:00")).isEqualTo("""
                10:01:00 window began default/a (main) and 1 other group, all (new disks)
                10:02:00 window ended default/a (main) and 1 other group, all, after 1m
                10:04:00 window began default/b (main), all (new disks), only for the cause failure
                """);
    }

    @Test
    void shouldListTheBlindPeriodsAndNotSpeakForThem() {
        live("01:00", "01:04", row -> row.state(SourceState.CATCHING_UP).asOf(null));
        write("01:02", version("web", 7, 1).build());
        live("01:05", "02:00");
        live(
                "02:01",
                "02:01",
                row -> row.state(SourceState.STALE).asOf(at("01:58")).problem("nomad: no answer"));
        live("03:00", "04:00", row -> row.gaps(1));
        live("06:00", "08:00", row -> row.gaps(1));

        assertThat(lines("00:00")).isEqualTo("""
                10:01:00 blind began Muster was starting or catching up
                10:01:05 blind ended after 5s
                10:01:58 blind began Muster was out of contact (nomad: no answer)
                10:03:00 blind lost updates were lost before Muster had read them
                10:03:00 blind ended after 1m2s
                10:04:00 blind began Muster was stopped or stalled
                10:06:00 blind ended after 2m
                10:08:00 blind began Muster was stopped or stalled

                May be missing
                10:00:00 to 10:01:00 UTC anything
                Muster had not started.
                10:01:00 to 10:01:05 UTC anything
                Muster was starting or catching up.
                10:01:58 to 10:03:00 UTC anything
                Muster was out of contact (nomad: no answer).
                10:04:00 to 10:06:00 UTC anything
                Muster was stopped or stalled.
                10:08:00 to 10:10:00 UTC anything
                Muster was stopped or stalled.
                """);
    }

    @Test
    void shouldNotSpeakForAPeriodInTheMiddleOfAStop() {
        live("00:00", "01:00");
        live("30:00", "30:10");

        assertThat(lines("05:00"))
                .contains("10:01:00 blind began", "10:05:00 to 10:10:00 UTC anything\nMuster was stopped");
    }

    @Test
    void shouldNotSpeakForAStreamThatWasOffOrForLostUpdates() {
        live("00:00", "01:59");
        live("02:00", "02:59", row -> row.omitted(List.of("node-status", "runs")));
        live("03:00", "03:59", row -> row.incomplete(List.of("kafka:in")));
        live("04:00", "10:00");

        assertThat(lines("00:00")).isEqualTo("""
                No event is on record, but the record is not complete.

                May be missing
                10:02:00 to 10:03:00 UTC node events
                The setting streams leaves out node-status.
                10:03:00 to 10:04:00 UTC anything
                Lost updates of kafka:in had not been sent again.
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "SLA_VIOLATIONS, episodes",
        "JOB_STATS, releases",
        "NODE_STATUS, node events",
        "MAINTENANCE, maintenance windows"
    })
    void shouldNotSpeakForAStreamThatIsDamagedOrEmptied(StreamName stream, String kind) throws IOException {
        live("00:00", "10:00");
        String whole = "10:00:00 to 10:10:00 UTC " + kind + "\n";

        WrittenOutput.append(output.file(stream), "{\"stream\":\"x\n");
        assertThat(lines("00:00")).contains(whole, "cannot be read");

        Files.delete(output.file(stream));
        Files.writeString(Manifest.file(folder), "{\"lengths\": {\"" + stream + "\": 100}}");
        assertThat(lines("00:00")).contains(whole, "was deleted");
    }

    @Test
    void shouldNotSpeakForAnEmptyFolder() {
        assertThat(lines("00:00")).contains("the record is not complete", "10:00:00 to 10:10:00 UTC anything");
    }

    @Test
    void shouldKeepNamesText() {
        live("00:00", "10:00");
        write("01:00", Given.nastyRows());

        assertThat(history("00:00").out()).contains(Given.NASTY_SHOWN).doesNotContain("\u001b", "\u202e");
    }

    @ParameterizedTest
    @CsvSource({
        "--since yesterday, --since must be a duration",
        "--since 2026-03-02T10:00, --since must be a day, or a time with its zone",
        "--until 2h, --until must be a day",
        "--since 2026-03-03 --until 2026-03-02, --since must be before --until",
        "other, no job",
        "--node other, no node"
    })
    void shouldRefuseAWrongCall(String args, String complaint) {
        live("00:00", "00:01");

        assertThatThrownBy(() -> Called.command("history", folder, args.split(" ")))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining(complaint);
    }

    /** Each day has a release at 09:00, and an outage of the job from 23:50 to 00:10. */
    private static List<String> tenDays() {
        String task = "{'kind':'task','time':'%s','job':'web','task':'t%d','instance':0,'node':'n','state':'%s'}";
        return IntStream.range(0, 10)
                .boxed()
                .flatMap(number -> {
                    LocalDate day = LocalDate.parse("2026-03-01").plusDays(number);
                    return Stream.of(
                            task.formatted(day + "T00:10:00Z", number, "running"),
                            "{'kind':'job','time':'%sT09:00:00Z','job':'web','specVersion':%d,'groups':[{'count':1}]}"
                                    .formatted(day, number),
                            task.formatted(day + "T23:50:00Z", number, "failed"));
                })
                .map(line -> line.replace('\'', '"'))
                .toList();
    }

    @Test
    @Tag("slow")
    void shouldReadACompactedFolderAndSayWhatItHasDropped() throws Exception {
        Path out = Replay.runIn(folder, tenDays(), "history: 4d", 1);

        JsonNode recent = Called.command("history", out, "--json", "--since", "2026-03-08", "--until", "2026-03-10")
                .json();
        assertThat(recent.findValuesAsText("event"))
                .containsExactly("firing", "resolved", "new-version", "firing", "resolved", "new-version", "firing");
        assertThat(recent.findValuesAsText("why")).singleElement().asString().contains("replay merges");

        JsonNode all = Called.command("history", out, "--json").json();
        assertThat(all.findValuesAsText("event")).filteredOn("firing"::equals).hasSize(9);
        assertThat(all.findValuesAsText("event")).doesNotContain("added");
        assertThat(all.get("unknown")).anySatisfy(part -> {
            assertThat(part.get("kinds").toString()).contains("release");
            assertThat(part.get("why").asText()).contains("has expired");
            assertThat(part.get("since").asText()).isEqualTo("2026-03-01T00:10:00Z");
        });

        List<StreamFolder.Segment> archives = new StreamFolder(out, StreamName.JOB_STATS).archives();
        StreamFolder.Segment last = archives.get(archives.size() - 1);
        Files.writeString(last.file(), "damaged");
        assertThat(Called.command("history", out, "--json", "--since", "3d")
                        .json()
                        .get("unknown"))
                .anySatisfy(part -> assertThat(part.get("until").asText())
                        .isEqualTo(last.time().toString()));
    }
}
