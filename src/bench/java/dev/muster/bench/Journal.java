package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.bench.Traffic.Message;
import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.testing.Child;
import dev.muster.testing.KafkaBroker;
import dev.muster.testing.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * What the journal costs a live run. Two runs, one with and one without it, follow the same topic at the same time, so
 * that both meet the same machine. Muster's own format is the cheapest to read, which makes the journal's share the largest.
 */
final class Journal {
    private static final Target TARGET = Target.atMost(1.1);
    private static final String TOPIC = "updates";

    /** About that of the workload's own day, and many times as much. */
    private static final List<Integer> RATES = List.of(70, 1_000);

    private final Lab lab;
    private final String launcher = Release.current().launcher().toString();

    Journal(Lab lab) {
        this.lab = lab;
    }

    Table measure() throws Exception {
        int seconds = lab.options.size(60, 15);
        int warmUp = lab.options.size(120_000, 20_000);
        int total = warmUp + seconds * RATES.stream().mapToInt(rate -> rate).sum();
        List<Message> messages =
                Traffic.of(lab.generate("traffic", Stories.fleet(lab.options.nodes()), InputFormat.MUSTER, total));
        Table table = new Table("The journal of a live run", "Updates a second", "Cores without", "With", "Ratio");
        try (KafkaBroker broker = KafkaBroker.start();
                KafkaProducer<String, String> producer = broker.producer(Map.of("linger.ms", "5"))) {
            broker.createTopic(TOPIC, 1);
            try (Child without = start(broker, false);
                    Child with = start(broker, true)) {
                Lab.progress("journal: warming up");
                LiveRun.send(producer, TOPIC, messages.subList(0, warmUp), 1_000_000_000 / 1_500);
                int sent = warmUp;
                for (int rate : RATES) {
                    awaitLive(without, false);
                    awaitLive(with, true);
                    double plain = Meter.cpuSeconds(without);
                    double journaled = Meter.cpuSeconds(with);
                    LiveRun.send(producer, TOPIC, messages.subList(sent, sent + seconds * rate), 1_000_000_000 / rate);
                    sent += seconds * rate;
                    double cores = (Meter.cpuSeconds(without) - plain) / seconds;
                    double more = (Meter.cpuSeconds(with) - journaled) / seconds;
                    table.add(
                            Table.number(rate, 0),
                            Table.number(cores, 3),
                            Table.number(more, 3),
                            TARGET.judge(more / cores));
                }
            }
        }
        checkBacktest();
        return table;
    }

    private Path output(boolean journal) {
        return lab.file("out-" + journal);
    }

    private Child start(KafkaBroker broker, boolean journal) throws IOException {
        Path settings = Files.writeString(lab.file(journal + ".yaml"), """
                input: %s
                output: %s
                state: %s
                journal: %s
                """.formatted(
                        broker.url(TOPIC), output(journal), lab.file("state-" + journal), journal));
        return Child.start(List.of(launcher, "run", "--config", settings.toString()), Map.of());
    }

    private void awaitLive(Child muster, boolean journal) {
        Path sources = output(journal).resolve("sources/records.jsonl");
        muster.awaitWhileAlive("a live source", () -> {
            List<String> rows = Files.readAllLines(sources);
            return rows.get(rows.size() - 1).contains("\"state\":\"live\"");
        });
    }

    private void checkBacktest() {
        JsonNode result = Output.json(Child.run(
                List.of(launcher, "backtest", "--from=" + output(true), "--config=" + lab.file("true.yaml"), "--json"),
                Map.of()));
        if (result.get("same").asInt() == 0
                || !Stream.of("added", "removed", "moved").map(result::get).allMatch(JsonNode::isEmpty)) {
            throw new BenchFailure("a backtest under the same settings differs: " + result);
        }
        Lab.progress(
                "journal: a backtest finds the same %d episodes",
                result.get("same").asInt());
    }
}
