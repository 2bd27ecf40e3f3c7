package dev.muster.view;

import dev.muster.config.Settings;
import dev.muster.log.row.ClientStatus;
import dev.muster.log.row.ClientStatusRowBuilder;
import dev.muster.log.row.DeviceRowBuilder;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.JobStatsRow;
import dev.muster.log.row.JobStatsRowBuilder;
import dev.muster.log.row.MaintenanceRowBuilder;
import dev.muster.log.row.NodeRowBuilder;
import dev.muster.log.row.Row;
import dev.muster.log.row.RuleStateRow;
import dev.muster.log.row.RuleStateRowBuilder;
import dev.muster.log.row.RunRowBuilder;
import dev.muster.log.row.SourceState;
import dev.muster.log.row.SourcesRow;
import dev.muster.log.row.SourcesRowBuilder;
import dev.muster.log.row.ViolationRow;
import dev.muster.log.row.ViolationRowBuilder;
import dev.muster.rules.SummaryText;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.NodeStatus;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.violation.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Output rows for the tests of the readers. */
public final class Given {
    /** The end of the replays here. */
    public static final Instant END = Instant.parse("2026-03-02T10:30:00Z");

    /** Markup, both quotes, a backslash, a newline, escape codes in both spellings, and a right-to-left override. */
    public static final String NASTY = "<script>alert(1)</script>\"'\\\n\u001b[31m\u009b2J\u202e";

    public static final String NASTY_SHOWN = "<script>alert(1)</script>\"'\\\\n\\u001b[31m\\u009b2J\\u202e";

    private Given() {}

    public static SourcesRow source(SourceState state, Instant asOf) {
        return SourcesRowBuilder.builder()
                .state(state)
                .lastHeard(asOf)
                .asOf(asOf)
                .build();
    }

    public static SourcesRow live() {
        return source(SourceState.LIVE, Instant.now());
    }

    public static SourcesRow ended() {
        return source(SourceState.ENDED, END);
    }

    public static GroupStats group(int desired, int available, int reserved, Integer budget) {
        return GroupStatsBuilder.builder()
                .desired(desired)
                .available(available)
                .unavailable(Math.max(0, desired - available))
                .unplaced(0)
                .reserved(reserved)
                .maxUnavailable(budget)
                .build();
    }

    public static JobStatsRowBuilder job(String name, JobType type, GroupStats group) {
        return JobStatsRowBuilder.builder()
                .namespace("default")
                .job(name)
                .type(type)
                .active(group.available())
                .byState(Map.of())
                .groups(Map.of("main", group));
    }

    public static JobStatsRow service(String name, int desired, int available, Integer budget) {
        return job(name, JobType.SERVICE, group(desired, available, 0, budget)).build();
    }

    public static JobStatsRowBuilder batch(String name) {
        return job(name, JobType.BATCH, group(1, 1, 0, null)).terminal(false).created(END.minusSeconds(60));
    }

    public static ClientStatusRowBuilder on(String job, String node, int serving) {
        return ClientStatusRowBuilder.builder()
                .namespace("default")
                .job(job)
                .node(node)
                .status(serving > 0 ? ClientStatus.RUNNING : ClientStatus.FAILED)
                .expected(true)
                .serving(Map.of("main", serving));
    }

    /** A ready node whose name is its id with {@code name-} before it. */
    public static NodeRowBuilder node(String id) {
        return NodeRowBuilder.builder()
                .node(id)
                .name("name-" + id)
                .status(NodeStatus.READY)
                .eligible(true)
                .jobs(List.of());
    }

    public static ViolationRowBuilder violation(String job, Instant since) {
        return ViolationRowBuilder.builder()
                .rule(Rule.AVAILABILITY)
                .state(ViolationRow.State.FIRING)
                .severity("warning")
                .labels(Map.of())
                .summary(job + " is short of instances.")
                .since(since)
                .firedAt(since.plusSeconds(60))
                .namespace("default")
                .job(job)
                .group("main");
    }

    /** The service web, whose violation fired for one instance on n1 and is now about two on n2. */
    public static Row[] movedViolation() {
        ViolationRow fired = violation("web", END.minusSeconds(600))
                .summary("1 failed on name-n1.")
                .unavailable(1)
                .nodes(List.of("name-n1"))
                .build();
        return new Row[] {
            service("web", 2, 0, 0),
            node("n1").build(),
            node("n2").build(),
            fired,
            ruleState("web", RuleStateRow.State.FIRING)
                    .since(fired.since())
                    .firedAt(fired.firedAt())
                    .summary("2 failed on name-n2.")
                    .unavailable(2)
                    .nodes(List.of("name-n2"))
                    .build()
        };
    }

    /** The service web, which has failed on n0 to n24 and serves on the node well. Its violation names 20 nodes. */
    public static Row[] wideViolation() {
        List<String> ids = IntStream.range(0, 25).mapToObj(i -> "n" + i).toList();
        List<Row> rows = new ArrayList<>(List.of(
                service("web", 26, 1, 0),
                node("well").build(),
                on("web", "well", 1).build()));
        ids.forEach(id -> rows.addAll(List.of(node(id).build(), on("web", id, 0).build())));
        rows.add(violation("web", END.minusSeconds(600))
                .nodes(SummaryText.listed(ids.stream().map(id -> "name-" + id).toList()))
                .build());
        return rows.toArray(Row[]::new);
    }

    public static RuleStateRowBuilder ruleState(String job, RuleStateRow.State state) {
        return RuleStateRowBuilder.builder()
                .rule(Rule.AVAILABILITY)
                .state(state)
                .namespace("default")
                .job(job)
                .group("main");
    }

    /** A window whose ends are given in seconds after {@link #END}. */
    public static MaintenanceRowBuilder window(String id, String job, int from, int until) {
        return MaintenanceRowBuilder.builder()
                .namespace("default")
                .job(job)
                .group("main")
                .id(id)
                .from(END.plusSeconds(from))
                .until(END.plusSeconds(until));
    }

    public static RunRowBuilder run(String job, String task, String node) {
        return RunRowBuilder.builder()
                .namespace("default")
                .job(job)
                .task(task)
                .group("main")
                .node(node)
                .state(TaskState.RUNNING)
                .serving(true)
                .created(END.minusSeconds(600));
    }

    public static DeviceRowBuilder device(String node, String id) {
        return DeviceRowBuilder.builder()
                .node(node)
                .device("acme/gpu/A16[" + id + "]")
                .deviceGroup("acme/gpu/A16")
                .healthy(true)
                .summary("4096 / 16384 MiB")
                .stats(Map.of("Temperature", "41.25 C", "mem", "1", "mem.used", "2"))
                .values(Map.of("Temperature", 41.25))
                .attributes(Map.of("memory", "16384 MiB"));
    }

    /** A job with a row in every stream, and the nasty name in every text. */
    public static Row[] nastyRows() {
        return new Row[] {
            job(NASTY, JobType.SERVICE, group(2, 1, 0, 0))
                    .groups(Map.of(NASTY, group(2, 1, 0, 0)))
                    .queue(NASTY)
                    .build(),
            on(NASTY, "n1", 1).serving(Map.of(NASTY, 1)).build(),
            node("n1").name(NASTY).datacenter(NASTY).build(),
            violation(NASTY, END.minusSeconds(120))
                    .group(NASTY)
                    .severity(NASTY)
                    .labels(Map.of("team", NASTY))
                    .build(),
            window(NASTY, NASTY, 0, Integer.MAX_VALUE)
                    .group(NASTY)
                    .reason(NASTY)
                    .build(),
            run(NASTY, NASTY, "n1").group(NASTY).build(),
            device("n1", NASTY)
                    .stats(Map.of(NASTY, NASTY))
                    .values(Map.of(NASTY, 1))
                    .build()
        };
    }

    public static Settings reading(Object from) {
        return Settings.read(null, Map.of("from", from.toString()));
    }
}
