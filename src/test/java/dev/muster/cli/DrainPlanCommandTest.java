package dev.muster.cli;

import static dev.muster.view.Given.END;
import static dev.muster.view.Given.ended;
import static dev.muster.view.Given.group;
import static dev.muster.view.Given.job;
import static dev.muster.view.Given.node;
import static dev.muster.view.Given.on;
import static dev.muster.view.Given.service;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.config.BadSetting;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.GroupStatsBuilder;
import dev.muster.log.row.Needs;
import dev.muster.log.row.NodeSpecRow;
import dev.muster.log.row.Row;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Resources;
import dev.muster.view.WrittenOutput;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DrainPlanCommandTest {
    private static final int NODES = 12;

    @TempDir
    Path folder;

    private Called call(Callable<Integer> command, String options, List<String> nodes) {
        return Called.call(command, folder, ("--allow-stale " + options + " " + String.join(" ", nodes)).split(" +"));
    }

    private Called plan(String args) {
        return call(new DrainPlanCommand(), args, List.of());
    }

    private void webOnABAndCAndLedgerOnD() {
        new WrittenOutput(folder)
                .write(
                        ended(),
                        node("a").datacenter("east").build(),
                        node("b").datacenter("east").pool("gpu").build(),
                        node("c").datacenter("west").build(),
                        node("d").datacenter("west").build(),
                        service("web", 3, 3, 2),
                        on("web", "a", 1).build(),
                        on("web", "b", 1).build(),
                        on("web", "c", 1).build(),
                        service("ledger", 1, 1, 0),
                        on("ledger", "d", 1).build());
    }

    @Test
    void shouldPrintTheWavesAndWhatIsBlocked() {
        webOnABAndCAndLedgerOnD();

        assertThat(plan("a b c d").out())
                .startsWith("1 node BLOCKED; 3 nodes can be drained in 2 waves.")
                .endsWith("""
                Work moves with each wave: drain the first, and ask again.

                Waves
                WAVE  NODES
                1     name-a name-b
                2     name-c

                Blocked even alone
                NODE    JOBS            WHY
                name-d  default/ledger  nothing of default/ledger (main) would serve
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "--datacenter east,                0, [[a b]]",
        "--pool default,                   1, [[a c]]",
        "--pool default --datacenter east, 0, [[a]]",
        "--pool default name-a b,          0, [[a]]",
        "--max 1 a b,                      0, [[a] [b]]",
        "--allow ledger c d,               0, [[c d]]",
        "--pool typo,                      3, []",
        "a typo,                           3, []"
    })
    void shouldPlanTheChosenNodes(String args, int exit, String waves) {
        webOnABAndCAndLedgerOnD();

        Called called = plan("--json " + args);

        assertThat(called.json().get("waves").toString().replace("\"", "").replace(',', ' '))
                .isEqualTo(waves);
        assertThat(called.exit()).isEqualTo(exit);
    }

    @ParameterizedTest
    @CsvSource({"--json, name the nodes", "--max 0 a, --max must be"})
    void shouldRefuseAWrongCall(String args, String complaint) {
        assertThatThrownBy(() -> plan(args)).isInstanceOf(BadSetting.class).hasMessageContaining(complaint);
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("muster.seeds", 25));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void shouldMakeOnlyWavesThatTheCheckCallsSafe(int seed) {
        Random random = new Random(seed);
        List<String> nodes = IntStream.range(0, NODES).mapToObj(i -> "n" + i).toList();
        writeCluster(random, nodes);

        for (String options : List.of("", "--paced", "--require-room", "--paced --require-room --allow job0")) {
            int most = 2 + random.nextInt(2 * NODES);
            Called called = call(new DrainPlanCommand(), options + " --json --max " + most, nodes);
            List<List<String>> waves = called.json()
                    .get("waves")
                    .valueStream()
                    .map(DrainPlanCommandTest::texts)
                    .toList();
            List<String> blocked = called.json().get("blocked").findValuesAsText("node");

            assertThat(called.exit()).as(called.out()).isEqualTo(blocked.isEmpty() ? 0 : 1);
            assertThat(Stream.concat(waves.stream().flatMap(List::stream), blocked.stream()))
                    .containsExactlyInAnyOrderElementsOf(nodes);
            for (List<String> wave : waves) {
                assertThat(wave).hasSizeBetween(1, most);
                assertThat(call(new DrainCheckCommand(), options, wave).out())
                        .as(options)
                        .startsWith("SAFE");
            }
            for (JsonNode node : called.json().get("blocked")) {
                Called alone = call(
                        new DrainCheckCommand(),
                        options + " --json",
                        List.of(node.get("node").asText()));
                assertThat(alone.json().get("blocking").findValuesAsText("title"))
                        .isEqualTo(texts(node.get("jobs")));
            }
            if (options.isEmpty() && waves.size() > 1 && waves.get(0).size() < most) {
                assertThat(call(
                                        new DrainCheckCommand(),
                                        waves.get(waves.size() - 1).get(0),
                                        waves.get(0))
                                .exit())
                        .as("a node of the last wave beside the first")
                        .isOne();
            }
        }
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }

    /** A cluster so tight that nearly every wave is limited by a budget or by room. */
    private void writeCluster(Random random, List<String> nodes) {
        List<Row> rows = new ArrayList<>(List.of(ended()));
        for (String id : nodes) {
            rows.add(node(id).draining(random.nextInt(15) == 0)
                    .allocated(new Resources(0, 100L * random.nextInt(5)))
                    .build());
            rows.add(
                    new NodeSpecRow(id, Map.of("meta.rack", "r" + random.nextInt(4)), Map.of(), new Resources(0, 400)));
        }
        for (int job = 0; job < 6; job++) {
            rows.addAll(randomService("job" + job, random, nodes));
        }
        new WrittenOutput(folder).write(END, rows);
    }

    private static List<Row> randomService(String name, Random random, List<String> nodes) {
        int available = 2 + random.nextInt(6);
        Map<String, Integer> serving = new TreeMap<>();
        IntStream.range(0, available)
                .forEach(unused -> serving.merge(nodes.get(random.nextInt(NODES)), 1, Integer::sum));
        List<Row> rows = new ArrayList<>();
        int reserved = 0;
        for (Map.Entry<String, Integer> node : serving.entrySet()) {
            int fate = random.nextInt(25);
            reserved += fate == 0 ? 1 : 0;
            rows.add(on(name, node.getKey(), node.getValue())
                    .reserved(fate == 0 ? Map.of("main", 1) : null)
                    .warmingUp(fate == 1 ? Map.of("main", 1) : null)
                    .build());
        }
        List<Constraint> constraints = switch (random.nextInt(6)) {
            case 0 -> List.of(new Constraint("", "distinct_hosts", "true"));
            case 1 -> List.of(new Constraint("${meta.rack}", "distinct_property", "2"));
            case 2 -> List.of(new Constraint("${meta.rack}", "!=", "r0"));
            default -> List.of();
        };
        int desired = available + (random.nextInt(4) == 0 ? random.nextInt(3) - 1 : 0);
        GroupStats stats = GroupStatsBuilder.builder(group(desired, available, reserved, 1 + random.nextInt(4)))
                .migrateMaxParallel(1 + random.nextInt(2))
                .build();
        Needs.OfGroup needs =
                new Needs.OfGroup(constraints, List.of(), new Resources(0, 100L * (1 + random.nextInt(4))));
        rows.add(job(name, JobType.SERVICE, stats)
                .needs(new Needs(List.of("*"), null, List.of(), Map.of("main", needs)))
                .build());
        return rows;
    }
}
