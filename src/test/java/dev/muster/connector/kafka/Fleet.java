package dev.muster.connector.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Two seeded hours of a small cluster in which tasks fail and nodes go down, in Muster's format and in time order. */
final class Fleet {
    private static final int NODES = 12;
    private static final int SERVICES = 15;
    private static final int INSTANCES = 4;
    private static final int MINUTES = 120;

    /** A line and the job or node that it is keyed by. */
    record Line(String key, long time, String json) {}

    private final Random random = new Random(11);
    private final List<Line> lines = new ArrayList<>();
    private final long start;

    private Fleet(Instant end) {
        start = end.minus(Duration.ofMinutes(MINUTES + 30)).toEpochMilli();
    }

    static List<Line> history() {
        return historyUntil(Instant.now().minus(Duration.ofMinutes(30)));
    }

    static List<Line> historyUntil(Instant end) {
        Fleet fleet = new Fleet(end);
        fleet.add("agent", 0, "'kind':'job','job':'agent','type':'system','groups':[{'name':'default'}]");
        IntStream.range(0, NODES).forEach(fleet::node);
        IntStream.range(0, SERVICES).forEach(fleet::service);
        // A replay's time stops at its last line, so this one comes after every wait has ended.
        fleet.add("last", (MINUTES + 30) * 60, "'kind':'node','node':'last','eligible':false");
        return fleet.lines.stream().sorted(Comparator.comparingLong(Line::time)).toList();
    }

    private void node(int number) {
        String node = "n" + number;
        String fields = "'kind':'node','node':'" + node + "','status':";
        add(node, 0, fields + "'ready'");
        int down = random.nextInt(MINUTES * 50) + 60;
        add(node, down, fields + "'down'");
        add(node, down + 30 + random.nextInt(200), fields + "'ready'");
        add(
                "agent",
                random.nextInt(300),
                "'kind':'task','job':'agent','task':'agent-" + node + "','node':'" + node + "','state':'running'");
    }

    private void service(int number) {
        String job = "web" + number;
        add(job, 0, "'kind':'job','job':'" + job + "','groups':[{'name':'default','count':" + INSTANCES + "}]");
        for (int instance = 0; instance < INSTANCES; instance++) {
            for (int second = 1; second < MINUTES * 60; second += 1 + random.nextInt(240)) {
                String task = "'kind':'task','job':'%s','task':'%s-%d-%d','instance':%d,'node':'n%d','state':"
                        .formatted(job, job, instance, second, instance, random.nextInt(NODES));
                add(job, second, task + "'running'");
                second += 1 + random.nextInt(1200);
                if (second < MINUTES * 60) {
                    add(job, second, task + "'failed'");
                }
            }
        }
    }

    private void add(String key, int second, String fields) {
        long time = start + second * 1000L;
        lines.add(new Line(key, time, "{" + fields.replace('\'', '"') + ",\"time\":" + time + "}"));
    }
}
