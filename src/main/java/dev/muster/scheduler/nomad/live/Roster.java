package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.live.Members.Member;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The watched region's servers over time. Nomad forgets a lost server, so this is checkpointed, and its field names are
 * stored. Nomad's API has no cluster id, so the servers' ids also identify the cluster.
 *
 * @param url where the servers were last counted; null before that
 * @param servers those that have been alive within the retention or are still missed, by name
 * @param counts each number of servers that was alive at the first count or for an hour together, and when at least so
 *     many last were
 * @param atStart the number at this run's first count, which is expected for as long as it runs; 0 before that
 */
record Roster(@Nullable URI url, String region, Map<String, Server> servers, Map<Integer, Long> counts, int atStart) {
    static final Roster EMPTY = new Roster(null, "", Map.of(), Map.of(), 0);

    /** An extra server that stays for less, as in a rolling replacement, is not missed. */
    private static final Duration SETTLED = Duration.ofHours(1);

    private static final String ALIVE = "alive";

    /** @param aliveSince 0 if it has been alive since the first count */
    record Server(String id, String address, String status, long aliveSince, long lastAlive) {
        boolean alive() {
            return status.equals(ALIVE);
        }

        String fate() {
            return (status.equals("left") || status.equals("failed") ? "has " : "is ") + status;
        }
    }

    /** The roster after a count. That of another cluster, such as a rebuilt one, is a first count. */
    Roster counted(URI at, Members members, long now, Duration retention) {
        Roster before = knowsAny(members) ? this : EMPTY;
        Map<String, Server> next = new HashMap<>();
        before.servers.forEach((name, known) ->
                next.put(name, new Server(known.id, known.address, "gone", known.aliveSince, known.lastAlive)));
        for (Member member : members.servers()) {
            Server known = before.servers.get(member.name());
            if (member.status().equals(ALIVE)) {
                long since = known != null && known.alive() ? known.aliveSince : before.url == null ? 0 : now;
                next.put(member.name(), new Server(member.id(), member.address(), ALIVE, since, now));
            } else if (known != null) {
                next.put(
                        member.name(),
                        new Server(known.id, known.address, member.status(), known.aliveSince, known.lastAlive));
            }
        }
        List<Server> alive = next.values().stream().filter(Server::alive).toList();
        long settled = alive.stream()
                .filter(server -> server.aliveSince == 0 || now - server.aliveSince >= SETTLED.toMillis())
                .count();
        Map<Integer, Long> held = new HashMap<>(before.counts);
        held.replaceAll((count, last) -> count <= alive.size() ? now : last);
        held.put((int) settled, now);
        int first = before.atStart == 0 ? (int) settled : before.atStart;
        held.entrySet().removeIf(count -> count.getKey() != first && now - count.getValue() > retention.toMillis());
        if (alive.size() >= first) {
            next.values().removeIf(server -> now - server.lastAlive > retention.toMillis());
        }
        return new Roster(at, members.region(), Map.copyOf(next), Map.copyOf(held), first);
    }

    /** The roster for a new run. */
    Roster resumed() {
        return new Roster(url, region, servers, counts, 0);
    }

    /** Names the servers that are missed, as a clause for people. Those that went earlier have been replaced. */
    @Nullable
    String loss() {
        long alive = servers.values().stream().filter(Server::alive).count();
        long expected = counts.isEmpty() ? 0 : Collections.max(counts.keySet());
        if (alive >= expected) {
            return null;
        }
        return servers.entrySet().stream()
                        .filter(each -> !each.getValue().alive())
                        .sorted(Map.Entry.<String, Server>comparingByValue(Comparator.comparingLong(Server::lastAlive))
                                .reversed()
                                .thenComparing(Map.Entry.comparingByKey()))
                        .limit(expected - alive)
                        .map(each -> "the Nomad server %s (%s) %s"
                                .formatted(
                                        each.getKey(),
                                        each.getValue().address,
                                        each.getValue().fate()))
                        .collect(Collectors.joining(" and "))
                + ": %d of %d servers %s alive".formatted(alive, expected, alive == 1 ? "is" : "are");
    }

    /** Says that these are not the servers of the watched cluster, as a clause for people; null if they may be. */
    @Nullable
    String mismatch(Members members) {
        if (url == null || knowsAny(members)) {
            return null;
        }
        return members.region().equals(region)
                ? "it belongs to another cluster than " + url
                : "it is in region %s and %s is in %s; set nomad.region".formatted(members.region(), url, region);
    }

    private boolean knowsAny(Members members) {
        return members.servers().stream()
                .anyMatch(member -> servers.values().stream().anyMatch(known -> known.id.equals(member.id())));
    }
}
