package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.bench.Traffic.Message;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** When each timed message first showed in a job's output. Messages go by their place in the traffic. */
final class Arrivals {
    /** What an update is seen as. A pass-through job's copy of it counts as both. */
    enum Sign {
        JOB_STATS,
        VIOLATION
    }

    private final Map<String, List<Integer>> endsByJob = new HashMap<>();
    private final Map<String, Integer> endByTask = new HashMap<>();
    private final Map<String, Integer> endsSeenByJob = new HashMap<>();
    private final Map<Sign, Map<Integer, Long>> nanos = new EnumMap<>(Sign.class);
    private final List<Message> messages;

    Arrivals(List<Message> messages) {
        this.messages = messages;
        for (int i = 0; i < messages.size(); i++) {
            Message message = messages.get(i);
            if (message.ends() != null) {
                endsByJob
                        .computeIfAbsent(message.key(), job -> new ArrayList<>())
                        .add(i);
                endByTask.put(message.ends(), i);
            }
        }
        for (Sign sign : Sign.values()) {
            nanos.put(sign, new ConcurrentHashMap<>());
        }
    }

    /** Takes a record of Muster's or a copied update. Only one thread may call this. */
    void see(JsonNode json, long now) {
        String job = Traffic.jobKey(json);
        List<Integer> ends = endsByJob.getOrDefault(job, List.of());
        switch (json.path("stream").asText()) {
            case "job-stats" -> {
                // A record may merge several updates: one that counts n ended tasks reflects the job's first n ends.
                int ended = json.path("finished").asInt() + json.path("failed").asInt();
                for (int n = endsSeenByJob.getOrDefault(job, 0); n < ended; n++) {
                    nanos.get(Sign.JOB_STATS).put(ends.get(n), now);
                }
                endsSeenByJob.merge(job, ended, Math::max);
            }
            case "sla-violations" -> {
                if (job.startsWith(Traffic.PROBE_NAMESPACE + "/")
                        && json.path("causes").has("failure")) {
                    nanos.get(Sign.VIOLATION).putIfAbsent(ends.get(0), now);
                }
            }
            default -> {
                String task = Traffic.endedTask(json);
                if (task != null) {
                    nanos.values().forEach(seen -> seen.putIfAbsent(endByTask.get(task), now));
                }
            }
        }
    }

    /** The messages in a range that must show in this way. */
    IntStream timed(Sign sign, int from, int to) {
        return IntStream.range(from, to)
                .filter(i -> sign == Sign.VIOLATION
                        ? messages.get(i).breaksRule()
                        : messages.get(i).ends() != null);
    }

    long missing(int to) {
        return Stream.of(Sign.values())
                .mapToLong(sign -> timed(sign, 0, to)
                        .filter(i -> !nanos.get(sign).containsKey(i))
                        .count())
                .sum();
    }

    long nanos(Sign sign, int message) {
        return nanos.get(sign).get(message);
    }
}
