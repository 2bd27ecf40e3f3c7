package dev.muster.bench.workload;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.UUID;

/** A story's clock, dice and books. Everything in it follows from the seed. */
public final class Simulation {
    private static final long START = Instant.parse("2025-03-03T09:00:00Z").toEpochMilli();

    private record Action(long due, long order, Runnable run) {}

    private final PriorityQueue<Action> agenda =
            new PriorityQueue<>(Comparator.comparingLong(Action::due).thenComparingLong(Action::order));
    private final Map<String, Counts> jobs = new HashMap<>();
    private final Map<String, Long> activeByNode = new HashMap<>();
    private final Map<String, Long> desiredByService = new HashMap<>();
    private final Map<String, Long> servingByJob = new HashMap<>();
    private final Set<String> nodes = new HashSet<>();
    private final Random random;
    private final Feed feed;
    private long now = START;
    private long scheduled;
    private long index;
    private long updates;

    /** Prepares a story. Nothing is written until it is run. */
    public Simulation(Story story, long seed, InputFormat format, OutputStream out) throws IOException {
        random = new Random(seed);
        feed = format.feed(out);
        after(0, () -> story.begin(this));
    }

    /** Goes on until the story ends or has at least so many updates. */
    public Truth runTo(long updateLimit) throws IOException {
        return run(updateLimit, Long.MAX_VALUE);
    }

    /** Goes on for so much of the story's time. */
    public Truth runFor(Duration time) throws IOException {
        return run(Long.MAX_VALUE, now + time.toMillis());
    }

    private Truth run(long updateLimit, long until) throws IOException {
        while (updates < updateLimit && !agenda.isEmpty() && agenda.element().due() <= until) {
            Action action = agenda.remove();
            now = action.due();
            action.run().run();
        }
        feed.flush();
        return new Truth(
                updates,
                nodes.size(),
                Map.copyOf(jobs),
                Map.copyOf(activeByNode),
                Map.copyOf(desiredByService),
                Map.copyOf(servingByJob));
    }

    long now() {
        return now;
    }

    void after(long millis, Runnable action) {
        agenda.add(new Action(now + millis, scheduled++, action));
    }

    /** Repeats an action for ever, at independent random times. */
    void aboutEvery(double millis, Runnable action) {
        after(exponential(millis), () -> {
            action.run();
            aboutEvery(millis, action);
        });
    }

    long exponential(double mean) {
        return Math.round(-mean * StrictMath.log(1 - random.nextDouble()));
    }

    /** A long-tailed size of at least 1. */
    int size(double median, double sigma, int most) {
        return (int) Math.max(1, Math.min(most, Math.round(median * StrictMath.exp(sigma * random.nextGaussian()))));
    }

    int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String uuid() {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    void write(Write.Origin origin, Thing thing) {
        write(origin, List.of(thing));
    }

    void write(Write.Origin origin, List<? extends Thing> things) {
        if (things.isEmpty()) {
            return;
        }
        index++;
        for (Thing thing : things) {
            if (thing instanceof Task task) {
                book(task);
            } else if (thing instanceof Node node) {
                node.changedAt = now;
                node.modifyIndex = index;
                nodes.add(node.id);
            } else {
                book((Job) thing);
            }
        }
        try {
            updates += feed.write(new Write(index, now, origin, things));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void book(Job job) {
        if (job.createIndex == 0) {
            job.createIndex = index;
            job.created = now;
            job.submitted = now;
        }
        if (job.type == Job.Type.SERVICE) {
            desiredByService.put(job.key(), (long) job.count);
        }
    }

    private void book(Task task) {
        Counts change = task.state.counts();
        if (task.reported == null) {
            task.createIndex = index;
        } else {
            change = change.plus(task.reported.counts().negated());
        }
        task.reported = task.state;
        jobs.merge(task.job.key(), change, Counts::plus);
        add(activeByNode, task.node.id, change.active());
        if (feed.serves(task) != task.reportedServing) {
            task.reportedServing = !task.reportedServing;
            add(servingByJob, task.job.key(), task.reportedServing ? 1 : -1);
        }
    }

    /** Keeps no entry of 0. */
    private static void add(Map<String, Long> counts, String key, long change) {
        if (change != 0) {
            counts.merge(key, change, (had, more) -> had + more == 0 ? null : had + more);
        }
    }
}
