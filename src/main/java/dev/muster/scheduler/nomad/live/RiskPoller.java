package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.live.Failover.Contact;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for what could soon put the source out of contact: a lost server, a token that expires, or URLs that
 * cannot take over. It asks only after a successful probe, so the findings stay as they are while there is no contact, and a
 * server that is cut off is never asked about the others.
 */
final class RiskPoller {
    private static final Logger LOG = LoggerFactory.getLogger(RiskPoller.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    /** A call also fails as a server dies or during an election. This many failures in a row are a finding. */
    private static final int FAILURES = 3;

    // These keys of the findings are stored. The others are URLs.
    private static final String SERVERS = "servers";
    private static final String TOKEN = "token";
    private static final String STANDBYS = "standbys";

    private final Failover failover;
    private final Duration retention;
    private final Map<String, String> findings = new ConcurrentSkipListMap<>();
    private final Map<String, Integer> failures = new ConcurrentHashMap<>();
    private final Map<URI, String> logged = new HashMap<>();
    private long polled;
    private long standbysPolled;

    RiskPoller(Failover failover, Duration retention, Map<String, String> restored) {
        this.failover = failover;
        this.retention = retention;
        findings.putAll(restored);
        findings.keySet()
                .removeIf(key -> !key.equals(SERVERS)
                        && !key.equals(TOKEN)
                        && !(key.equals(STANDBYS) && failover.hasStandby())
                        && failover.urls().stream().map(URI::toString).noneMatch(key::equals));
    }

    Map<String, String> findings() {
        return Map.copyOf(findings);
    }

    @Nullable
    String risk() {
        String all = String.join("; ", findings.values());
        return all.isEmpty() ? null : all;
    }

    void pollDue() throws InterruptedException {
        Contact contact = failover.last();
        if (contact == null || Math.abs(contact.probe().time() - polled) < INTERVAL.toMillis()) {
            return;
        }
        polled = contact.probe().time();
        try {
            failover.count(contact, retention);
            read(SERVERS, failover.roster().loss());
        } catch (NomadException e) {
            String loss = failover.roster().loss();
            unread(SERVERS, (loss == null ? "" : loss + "; ") + "Nomad's servers cannot be counted: " + e.problem());
        }
        try {
            // With the token file read anew: it may hold a successor, which the next connection takes.
            TokenLife life = failover.open(contact.url()).tokenLife();
            read(TOKEN, life == null ? null : life.risk(Instant.ofEpochMilli(polled)));
        } catch (NomadException e) {
            unread(TOKEN, "the Nomad token's expiry cannot be read: " + e.problem());
        }
    }

    private void read(String key, @Nullable String finding) {
        failures.remove(key);
        findings.compute(key, (unused, old) -> finding);
    }

    private void unread(String key, String finding) {
        if (failures.merge(key, 1, Integer::sum) >= FAILURES) {
            findings.put(key, finding);
        }
    }

    /**
     * Asks the other URLs which cluster they belong to, on a thread of its own since they may hang. One that gives no
     * answer is only logged while another does, since a replaced server leaves such a URL behind.
     */
    void pollStandbys() throws InterruptedException {
        Contact contact = failover.last();
        if (contact == null
                || !contact.url().equals(failover.roster().url())
                || Math.abs(contact.probe().time() - standbysPolled) < INTERVAL.toMillis()) {
            return;
        }
        standbysPolled = contact.probe().time();
        findings.remove(contact.url().toString());
        for (URI url : failover.urls()) {
            String problem = url.equals(contact.url()) ? null : pollStandby(url);
            if (problem == null) {
                logged.remove(url);
            } else if (!problem.equals(logged.put(url, problem))) {
                LOG.warn("{} could not take over: {}", url, problem);
            }
        }
        if (failover.hasStandby() && logged.size() == failover.urls().size() - 1) {
            unread(STANDBYS, "no other URL than " + contact.url() + " could take over");
        } else {
            read(STANDBYS, null);
        }
    }

    private @Nullable String pollStandby(URI url) throws InterruptedException {
        try {
            Members members = failover.open(url).members();
            String mismatch = failover.roster().mismatch(members);
            findings.compute(
                    url.toString(), (key, old) -> mismatch == null ? null : url + " cannot take over: " + mismatch);
            return mismatch;
        } catch (NomadException e) {
            return e.problem();
        }
    }
}
