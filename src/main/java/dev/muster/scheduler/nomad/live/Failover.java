package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the server to read. Each index probe is a hedged request: it goes to the current server, and to all others
 * once that has failed or been slow. The first to answer is read from then on. So hanging servers cost one delay
 * however many they are, and a leader that is slow for all of them ends no connection.
 *
 * <p>One thread connects and probes. Any may use the last contact.
 */
final class Failover {
    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

    /** By then the others have given up a frozen leader, and no longer forward calls to it. */
    private static final Duration HEDGE_DELAY = Duration.ofSeconds(3);

    /** Longer than Raft's leader lease, within which a deposed leader still answers from its old state. */
    private static final Duration LEASE = Duration.ofSeconds(1);

    private static final Duration VERDICT = Duration.ofSeconds(5);

    /** A server that has answered a probe, and so has a leader. */
    record Contact(URI url, NomadApi api, IndexProbe probe) {}

    private final List<URI> urls;
    private final Map<URI, ApiFactory> apis = new HashMap<>();
    private final ExecutorService threads;
    private volatile @Nullable Contact last;
    private volatile Roster roster;
    private URI current;
    private boolean avoiding;

    Failover(Access access, Function<String, @Nullable String> environment, Roster roster, ExecutorService threads) {
        this.urls = access.urls();
        this.roster = roster.resumed();
        this.threads = threads;
        urls.forEach(url -> apis.put(url, new ApiFactory(access, url, environment)));
        URI counted = roster.url();
        current = counted != null && urls.contains(counted) ? counted : urls.get(0);
    }

    List<URI> urls() {
        return urls;
    }

    boolean hasStandby() {
        return urls.size() > 1;
    }

    Roster roster() {
        return roster;
    }

    /** Counts the servers at this contact. One thread does. */
    void count(Contact contact, Duration retention) throws NomadException, InterruptedException {
        Roster before = roster;
        roster = before.counted(
                contact.url(), contact.api().members(), contact.probe().time(), retention);
    }

    @Nullable
    Contact last() {
        return last;
    }

    /** One server's API, with the token and certificates as they are now. */
    NomadApi open(URI url) throws NomadException {
        return new NomadApi(requireNonNull(apis.get(url)).connect());
    }

    /** Makes the next {@link #connect} prefer the other servers, for a fault that a probe does not show. */
    void avoidCurrent() {
        avoiding = true;
    }

    Contact connect(Cursor cursor) throws NomadException, InterruptedException {
        List<URI> preferred =
                urls.stream().filter(url -> url.equals(current) != avoiding).toList();
        avoiding = false;
        return race(preferred, url -> qualify(url, cursor));
    }

    /** Probes over a connection. If the answer has another URL, that connection is to be given up. */
    Contact probe(Contact connection, Cursor cursor) throws NomadException, InterruptedException {
        return race(
                List.of(connection.url()),
                url -> url.equals(connection.url())
                        ? new Contact(url, connection.api(), IndexProbe.take(connection.api(), cursor))
                        : qualify(url, cursor));
    }

    /** Probes a server, and checks that it could take over. */
    private Contact qualify(URI url, Cursor cursor) throws NomadException, InterruptedException {
        NomadApi api = open(url);
        // A refused stream gives no reason, so the probe goes first and names what the token lacks.
        IndexProbe probe = IndexProbe.take(api, cursor);
        if (probe.rewound()) {
            Thread.sleep(LEASE.toMillis());
            probe = IndexProbe.take(api, cursor);
        }
        if (hasStandby()) {
            requireSameCluster(url, api);
            EventStream.requireStreaming(api, threads);
        }
        return new Contact(url, api, probe);
    }

    /** Only the URL where the servers were last counted may lead to a new cluster, as it does after a rebuild. */
    private void requireSameCluster(URI url, NomadApi api) throws NomadException, InterruptedException {
        Roster known = roster;
        if (known.url() != null && urls.contains(known.url()) && !url.equals(known.url())) {
            String mismatch = known.mismatch(api.members());
            if (mismatch != null) {
                throw new NomadException(mismatch);
            }
        }
    }

    private Contact race(List<URI> preferred, ParallelCalls.Call<URI, Contact> attempt)
            throws NomadException, InterruptedException {
        CompletionService<Contact> answers = new ExecutorCompletionService<>(threads);
        IdentityHashMap<Future<Contact>, URI> asked = new IdentityHashMap<>();
        Map<URI, String> problems = new HashMap<>();
        Consumer<URI> ask = url -> asked.put(answers.submit(() -> requireNonNull(attempt.make(url))), url);
        try {
            preferred.forEach(ask);
            while (problems.size() < urls.size()) {
                Future<Contact> answer = problems.size() == asked.size()
                        ? null
                        : answers.poll(HEDGE_DELAY.toMillis(), TimeUnit.MILLISECONDS);
                if (answer == null) {
                    urls.stream().filter(url -> !asked.containsValue(url)).forEach(ask);
                    continue;
                }
                try {
                    return choose(ParallelCalls.result(answer), problems.get(current));
                } catch (NomadException e) {
                    problems.put(requireNonNull(asked.get(answer)), e.problem());
                }
            }
        } finally {
            asked.keySet().forEach(call -> call.cancel(true));
        }
        throw new NomadException(describe(problems));
    }

    private synchronized Contact choose(Contact contact, @Nullable String problem) {
        if (!contact.url().equals(current)) {
            LOG.info("Moving from {} to {}: {}", current, contact.url(), problem == null ? "it is behind" : problem);
        }
        current = contact.url();
        last = contact;
        notifyAll();
        return contact;
    }

    /** Gives "a, b: one problem; c: another", or the bare problem of a single URL. */
    private String describe(Map<URI, String> problems) {
        if (!hasStandby()) {
            return requireNonNull(problems.get(current));
        }
        return urls.stream()
                .collect(groupingBy(
                        url -> requireNonNull(problems.get(url)),
                        LinkedHashMap::new,
                        mapping(URI::toString, joining(", "))))
                .entrySet()
                .stream()
                .map(each -> each.getValue() + ": " + each.getKey())
                .collect(joining("; "));
    }

    /**
     * Makes a poller's call, once there has been contact. A failure may be the node's or the server's, which the next
     * probe shows. If that takes a new connection, the call is repeated there.
     */
    <T> @Nullable T call(ParallelCalls.Call<NomadApi, T> call) throws NomadException, InterruptedException {
        NomadApi used = requireNonNull(last).api();
        try {
            return call.make(used);
        } catch (NomadException e) {
            NomadApi next = hasStandby() ? awaitProbe(used) : used;
            if (next.equals(used)) {
                throw e;
            }
            return call.make(next);
        }
    }

    private synchronized NomadApi awaitProbe(NomadApi used) throws InterruptedException {
        long failed = System.currentTimeMillis();
        long deadline = System.nanoTime() + VERDICT.toNanos();
        Contact newest = requireNonNull(last);
        while (newest.api().equals(used) && newest.probe().time() < failed && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            newest = requireNonNull(last);
        }
        return newest.api();
    }
}
