package dev.muster.scheduler.nomad.live;

import dev.muster.input.BadInput;
import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.cluster.Check;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads all of Consul's checks in one call, and finds each allocation's by the id under which Nomad registers a service.
 * The query does not block: Consul's index rises whenever the output of any check changes.
 */
final class ConsulPoller {
    private static final Logger LOG = LoggerFactory.getLogger(ConsulPoller.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** How long the checks of a task that has just started may take to reach Consul's servers. */
    private static final Duration REGISTRATION = Duration.ofSeconds(30);

    private static final String NEEDS = "node read and service read";
    private static final Pattern SERVICE_ID =
            Pattern.compile("_nomad-task-(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})-");

    /** The name of the check that fails when a node's Consul agent dies. Its other checks keep their last status. */
    private static final String AGENT_CHECK = "Serf Health Status";

    private static final String SERVICE_MAINTENANCE = "_service_maintenance";

    /** The parser skips {@code Output} and {@code Notes}. */
    private static final Projection CHECKS =
            Projection.of("Node", "CheckID", "Name", "Status", "ServiceID", "ServiceName");

    private final ApiFactory apis;
    private final Duration interval;
    private final CheckTargets targets;
    private final Batch.Sink batches;
    private @Nullable String problem;

    ConsulPoller(ApiFactory apis, Duration interval, CheckTargets targets, Batch.Sink batches) {
        this.apis = apis;
        this.interval = interval;
        this.targets = targets;
        this.batches = batches;
    }

    /** Polls once, then sleeps for the interval or as long as the call took, to limit the load on a slow Consul. */
    void poll() throws InterruptedException {
        // Copied before the request, so that a task that starts meanwhile does not get an older result.
        List<CheckTarget> asked = targets.inConsul();
        if (asked.isEmpty()) {
            return;
        }
        long began = System.nanoTime();
        List<CheckResult> results;
        try {
            results = read(asked, fetch(), began);
            problem = null;
        } catch (NomadException e) {
            if (!e.problem().equals(problem)) {
                LOG.warn("The checks in Consul are unknown: {}", e.problem());
            }
            problem = e.problem();
            results = asked.stream()
                    .map(target -> CheckResult.unknown(target, e.problem()))
                    .toList();
        }
        batches.put(new Batch.CheckResults(results));
        TimeUnit.NANOSECONDS.sleep(Math.max(interval.toNanos(), System.nanoTime() - began));
    }

    private byte[] fetch() throws NomadException, InterruptedException {
        HttpApi api = apis.connect();
        HttpResponse<byte[]> response = api.get("/v1/health/state/any", TIMEOUT);
        if (response.statusCode() == 403) {
            throw api.refusal(NEEDS);
        }
        if (response.statusCode() != 200) {
            throw new NomadException("Consul answers with status " + response.statusCode());
        }
        return response.body();
    }

    static List<CheckResult> read(List<CheckTarget> asked, byte[] answer, long nowNanos) throws NomadException {
        try {
            Fields all = Fields.parse(answer, CHECKS);
            if (!all.present()) {
                throw new BadInput("it is empty");
            }
            Map<String, List<Fields>> byAllocation = new HashMap<>();
            Map<String, List<Fields>> failingByNode = new HashMap<>();
            Set<String> nodes = new HashSet<>();
            for (Fields check : all.items()) {
                nodes.add(check.get("Node").prose());
                String service = check.get("ServiceID").prose();
                Matcher id = SERVICE_ID.matcher(service);
                if (id.lookingAt()) {
                    byAllocation
                            .computeIfAbsent(id.group(1), unused -> new ArrayList<>())
                            .add(check);
                } else if (service.isEmpty() && status(check) == Check.Status.FAILING) {
                    failingByNode
                            .computeIfAbsent(check.get("Node").prose(), unused -> new ArrayList<>())
                            .add(check);
                }
            }
            List<CheckResult> results = new ArrayList<>(asked.size());
            for (CheckTarget target : asked) {
                List<Fields> own = byAllocation.getOrDefault(target.allocation, List.of());
                if (!own.isEmpty()) {
                    target.consulNode = own.get(0).get("Node").prose();
                }
                List<Fields> ofNode = failingByNode.getOrDefault(target.consulNode, List.of());
                if (target.consulNode != null && !nodes.isEmpty() && !nodes.contains(target.consulNode)) {
                    // An agent that shuts down takes its node out of the catalog. A token without rights sees no node.
                    results.add(CheckResult.of(
                            target,
                            List.of(new Check(AGENT_CHECK, false, Check.Status.FAILING)),
                            List.of(AGENT_CHECK)));
                } else if (target.declared == null || own.size() >= target.declared.lasting() || !ofNode.isEmpty()) {
                    results.add(result(target, own, ofNode));
                } else if (!target.starting() || nowNanos - target.createdNanos > REGISTRATION.toNanos()) {
                    results.add(CheckResult.unknown(
                            target, "Consul does not show all checks of " + target.job + "; a token needs " + NEEDS));
                }
            }
            return results;
        } catch (BadInput e) {
            throw new NomadException("Consul's answer cannot be read");
        }
    }

    /** Consul sends no traffic to any service of a node that fails a check, as in maintenance or with a dead agent. */
    private static CheckResult result(CheckTarget target, List<Fields> own, List<Fields> failingOfNode) {
        List<Check> checks = new ArrayList<>();
        List<String> imposed = new ArrayList<>();
        for (Fields check : own) {
            String name = check.get("Name").prose();
            boolean readiness = target.declared != null
                    && target.declared.isReadiness(check.get("ServiceName").prose(), name);
            checks.add(new Check(name, readiness, status(check)));
            if (check.get("CheckID").prose().startsWith(SERVICE_MAINTENANCE)) {
                imposed.add(name);
            }
        }
        for (Fields check : failingOfNode) {
            checks.add(new Check(check.get("Name").prose(), false, Check.Status.FAILING));
            imposed.add(check.get("Name").prose());
        }
        return CheckResult.of(target, checks, imposed);
    }

    /** A service with a warning still gets traffic. */
    private static Check.Status status(Fields check) {
        Fields status = check.get("Status");
        return status.is("passing") || status.is("warning") ? Check.Status.PASSING : Check.Status.FAILING;
    }
}
