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
 * Decides whose checks to ask Nomad for next. It is thread-safe, and is told the time in nanoseconds.
 *
 * <p>Three queues take turns, so that none can starve another: the allocations that pass; those that have just started
 * or fail, where a late result would page for nothing; and the nodes that did not answer. A node has one call at a
 * time, and those that did not answer share a few calls among them.
 */
final class CheckSchedule {
    /** Nomad allows one address 100 connections. */
    static final int MOST_CALLS = 48;

    private static final int MOST_CALLS_TO_SILENT_NODES = 8;

    private final long interval;
    private final Queue<Turn> passing = new PriorityQueue<>(Comparator.comparingLong(Turn::due));
    private final Queue<Turn> urgent = new PriorityQueue<>(Comparator.comparingLong(Turn::due));
    private final Queue<Client> silent = new ArrayDeque<>();
    private final Map<String, Client> clients = new HashMap<>();
    private int calls;
    private int callsToSilentNodes;
    private int lastQueue;

    private record Turn(CheckTarget target, long due, boolean urgent) {}

    private static final class Client {
        final Set<CheckTarget> targets = new HashSet<>();

        /** The turns that came while it was being called or was silent. */
        final Queue<Turn> waiting = new ArrayDeque<>();

        boolean called;
        boolean silent;
        long retry;
    }

    CheckSchedule(Duration interval) {
        this.interval = interval.toNanos();
    }

    synchronized void add(CheckTarget target, long now) {
        clients.computeIfAbsent(target.node, node -> new Client()).targets.add(target);
        queue(new Turn(target, now, target.starting()));
    }

    /** Whether a call is under way, after which another may be due. */
    synchronized boolean calling() {
        return calls > 0;
    }

    /** The target to call now, if any. The call must end in {@link #answered} or {@link #unanswered}. */
    synchronized @Nullable CheckTarget next(long now) {
        for (int i = 0; i < 3 && calls < MOST_CALLS; i++) {
            lastQueue = (lastQueue + 1) % 3;
            CheckTarget target = lastQueue == 0 ? retry(now) : take(lastQueue == 1 ? urgent : passing, now);
            if (target != null) {
                client(target).called = true;
                calls++;
                return target;
            }
        }
        return null;
    }

    private @Nullable CheckTarget take(Queue<Turn> queue, long now) {
        while (!queue.isEmpty() && queue.element().due() <= now) {
            Turn turn = queue.remove();
            Client client = client(turn.target());
            if (client.called || client.silent) {
                client.waiting.add(turn);
            } else if (turn.target().retired) {
                forget(turn.target());
            } else {
                return turn.target();
            }
        }
        return null;
    }

    private @Nullable CheckTarget retry(long now) {
        while (callsToSilentNodes < MOST_CALLS_TO_SILENT_NODES && !silent.isEmpty() && silent.element().retry <= now) {
            Client client = silent.remove();
            for (Turn turn = client.waiting.poll(); turn != null; turn = client.waiting.poll()) {
                if (!turn.target().retired) {
                    callsToSilentNodes++;
                    return turn.target();
                }
                forget(turn.target());
            }
            client.silent = false;
        }
        return null;
    }

    synchronized void answered(CheckTarget target, boolean allPass, long now) {
        Client client = endCall(target);
        client.silent = false;
        client.waiting.forEach(this::queue);
        client.waiting.clear();
        queue(new Turn(target, now + interval, !allPass));
    }

    /** Gives all the targets on the node, since none of their results can be trusted now. */
    synchronized List<CheckTarget> unanswered(CheckTarget target, long now) {
        Client client = endCall(target);
        client.silent = true;
        client.retry = now + interval;
        client.waiting.add(new Turn(target, now, false));
        silent.add(client);
        return List.copyOf(client.targets);
    }

    private Client endCall(CheckTarget target) {
        Client client = client(target);
        client.called = false;
        calls--;
        callsToSilentNodes -= client.silent ? 1 : 0;
        return client;
    }

    private void queue(Turn turn) {
        (turn.urgent() ? urgent : passing).add(turn);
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
