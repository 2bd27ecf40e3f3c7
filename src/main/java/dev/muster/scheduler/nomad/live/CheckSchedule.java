package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Schedules the polls of Nomad's checks. It is thread-safe, and takes times from {@link System#nanoTime}.
 *
 * <p>Three queues are served round-robin, so that none starves: passing allocations; starting or failing ones, where a
 * late result would cause a false alert; and unresponsive nodes. Each node has at most one call in flight, and
 * unresponsive nodes share a small limit.
 *
 * <p>A node is found unresponsive only when its call times out. So when many freeze at once, as do those that are
 * connected to a frozen server, the other polls are held up for about 10 seconds per hundred nodes.
 */
final class CheckSchedule {
    /** Nomad allows one address 100 connections. */
    static final int MAX_CALLS = 48;

    private static final int MAX_RETRY_CALLS = 8;

    private final long interval;
    private final Queue<Poll> passing = new PriorityQueue<>(Comparator.comparingLong(Poll::due));
    private final Queue<Poll> urgent = new PriorityQueue<>(Comparator.comparingLong(Poll::due));
    private final Queue<Client> unresponsive = new ArrayDeque<>();
    private final Map<String, Client> clients = new HashMap<>();
    private int calls;
    private int retryCalls;
    private int lastQueue;

    private record Poll(CheckTarget target, long due, boolean urgent) {}

    private static final class Client {
        final Set<CheckTarget> targets = new HashSet<>();

        /** The polls that fell due while the node had a call in flight or was unresponsive. */
        final Queue<Poll> waiting = new ArrayDeque<>();

        boolean inFlight;
        boolean unresponsive;
        long retry;
    }

    CheckSchedule(Duration interval) {
        this.interval = interval.toNanos();
    }

    synchronized void add(CheckTarget target, long now) {
        clients.computeIfAbsent(target.node, node -> new Client()).targets.add(target);
        queue(new Poll(target, now, target.starting()));
    }

    /** Whether a call is under way, after which another may be due. */
    synchronized boolean calling() {
        return calls > 0;
    }

    /** The target to call now, if any. The call must end in {@link #answered} or {@link #unanswered}. */
    synchronized @Nullable CheckTarget next(long now) {
        for (int i = 0; i < 3 && calls < MAX_CALLS; i++) {
            lastQueue = (lastQueue + 1) % 3;
            CheckTarget target = lastQueue == 0 ? retry(now) : take(lastQueue == 1 ? urgent : passing, now);
            if (target != null) {
                client(target).inFlight = true;
                calls++;
                return target;
            }
        }
        return null;
    }

    private @Nullable CheckTarget take(Queue<Poll> queue, long now) {
        while (!queue.isEmpty() && queue.element().due() <= now) {
            Poll poll = queue.remove();
            Client client = client(poll.target());
            if (client.inFlight || client.unresponsive) {
                client.waiting.add(poll);
            } else if (poll.target().retired) {
                forget(poll.target());
            } else {
                return poll.target();
            }
        }
        return null;
    }

    private @Nullable CheckTarget retry(long now) {
        while (retryCalls < MAX_RETRY_CALLS && !unresponsive.isEmpty() && unresponsive.element().retry <= now) {
            Client client = unresponsive.remove();
            for (Poll poll = client.waiting.poll(); poll != null; poll = client.waiting.poll()) {
                if (!poll.target().retired) {
                    retryCalls++;
                    return poll.target();
                }
                forget(poll.target());
            }
            client.unresponsive = false;
        }
        return null;
    }

    synchronized void answered(CheckTarget target, boolean allPass, long now) {
        Client client = endCall(target);
        client.unresponsive = false;
        client.waiting.forEach(this::queue);
        client.waiting.clear();
        queue(new Poll(target, now + interval, !allPass));
    }

    /** Marks the node as unresponsive, and returns all its targets, whose results are now unknown. */
    synchronized List<CheckTarget> unanswered(CheckTarget target, long now) {
        Client client = endCall(target);
        client.unresponsive = true;
        client.retry = now + interval;
        client.waiting.add(new Poll(target, now, false));
        unresponsive.add(client);
        return List.copyOf(client.targets);
    }

    private Client endCall(CheckTarget target) {
        Client client = client(target);
        client.inFlight = false;
        calls--;
        retryCalls -= client.unresponsive ? 1 : 0;
        return client;
    }

    private void queue(Poll poll) {
        (poll.urgent() ? urgent : passing).add(poll);
    }

    private void forget(CheckTarget target) {
        Set<CheckTarget> targets = client(target).targets;
        targets.remove(target);
        if (targets.isEmpty()) {
            clients.remove(target.node);
        }
    }

    private Client client(CheckTarget target) {
        return requireNonNull(clients.get(target.node));
    }
}
