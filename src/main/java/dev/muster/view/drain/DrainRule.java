package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.GroupStats;
import dev.muster.log.row.JobStatsRow;
import dev.muster.rules.Policy;
import dev.muster.rules.SlaGate;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.JobType;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges what a drain does to the services of one cluster. The check and the plan both ask here, so they cannot differ. */
final class DrainRule {

    private final Drain drain;
    private final DrainOptions options;
    private final Set<JobId> allowed;
    private final Policy policy;
    private final Room room;
    private final Map<JobId, List<ServiceGroup>> groups = new HashMap<>();

    /** The rows of the jobs on the nodes that will be asked about must be consistent. */
    DrainRule(Drain drain, DrainOptions options, Set<JobId> allowed, Policy policy) {
        this.drain = drain;
        this.options = options;
        this.allowed = allowed;
        this.policy = policy;
        this.room = new Room(drain.cluster().rows());
    }

    Drain drain() {
        return drain;
    }

    /** The groups of services that have a serving instance on a node. */
    List<ServiceGroup> groupsOn(String node) {
        return drain.cluster().rows().placementsOn(node).stream()
                .flatMap(row -> groups.computeIfAbsent(Rows.id(row), this::groupsOf).stream())
                .filter(group -> group.byNode.containsKey(node))
                .toList();
    }

    private List<ServiceGroup> groupsOf(JobId id) {
        JobStatsRow job = requireNonNull(drain.cluster().rows().jobs().get(id));
        return job.type() != JobType.SERVICE
                ? List.of()
                : job.groups().keySet().stream()
                        .map(name -> new ServiceGroup(drain.cluster().rows(), job, name))
                        .toList();
    }

    /** Looks for room for a group's instances on the nodes. */
    Room.Search search(ServiceGroup group, ServingCounts here, Set<String> nodes) {
        return room.search(group, group.replacements(here), nodes);
    }

    /** The same, but only if the result can decide whether the group blocks. */
    Room.Search searchIfDecisive(ServiceGroup group, ServingCounts here, Set<String> nodes) {
        boolean decisive = options.requireRoom() || (options.paced() && group.pace() < here.unreserved());
        return decisive && !allowed.contains(group.id) ? search(group, here, nodes) : Room.Search.POSSIBLE;
    }

    /** What it does to a group if its instances {@code here} leave. */
    GroupImpact impact(ServiceGroup group, ServingCounts here, Room.Finding finding) {
        GroupStats stats = group.stats;
        int reserved = requireNonNullElse(stats.reserved(), 0);
        int onDraining = group.total.draining() - here.draining();
        int warmingUp = group.total.warmingUp() - here.warmingUp();
        boolean mayFit = finding == Room.Finding.POSSIBLE;
        int atOnce = options.paced() && mayFit ? Math.min(here.unreserved(), group.pace()) : here.unreserved();
        int staying = Math.max(0, stats.available() - reserved - onDraining - warmingUp);
        int availableAfter = Math.max(0, staying - atOnce);
        // A surplus over the desired count can leave without using any budget. The reserved instances here are checked
        // again, since another instance may have failed after their reservation.
        int spentBefore = Math.max(0, group.desired() - staying - (here.serving() - here.unreserved()));
        int spentAfter = Math.max(0, group.desired() - availableAfter);
        boolean overBudget = refuses(stats.maxUnavailable(), spentBefore, spentAfter);
        return GroupImpactBuilder.builder()
                .cluster(drain.cluster().name())
                .namespace(group.id.namespace())
                .job(group.id.job())
                .title(group.title)
                .group(group.name)
                .desired(group.desired())
                .available(stats.available())
                .unavailable(requireNonNullElse(stats.unavailable(), 0))
                .maxUnavailable(stats.maxUnavailable())
                .onNodes(here.unreserved())
                .onDraining(onDraining)
                .reserved(reserved)
                .warmingUp(warmingUp)
                .atOnce(atOnce)
                .availableAfter(availableAfter)
                .unavailableAfter(spentAfter)
                .overBudget(overBudget)
                .stranded(finding == Room.Finding.UNKNOWN ? null : !mayFit)
                .blocks((overBudget || (options.requireRoom() && !mayFit)) && !allowed.contains(group.id))
                .build();
    }

    /** Whether a group blocks, or would if the instances that stay and have unknown check results were down. */
    boolean mayBlock(ServiceGroup group, ServingCounts here, Room.Finding finding) {
        GroupImpact impact = impact(group, here, finding);
        int inDoubt = stayingInDoubt(group, here, impact);
        if (impact.blocks() || inDoubt == 0 || allowed.contains(group.id)) {
            return impact.blocks();
        }
        int atWorst = Math.max(0, impact.availableAfter() - inDoubt);
        return refuses(
                impact.maxUnavailable(),
                Math.max(0, group.desired() - atWorst - impact.atOnce()),
                Math.max(0, group.desired() - atWorst));
    }

    /** The instances with unknown checks that stay: those elsewhere, and those that a paced drain moves later. */
    private static int stayingInDoubt(ServiceGroup group, ServingCounts here, GroupImpact impact) {
        return group.total.inDoubt() - here.inDoubt() + Math.min(here.inDoubt(), here.unreserved() - impact.atOnce());
    }

    /** Says whose unknown check results leave it open whether a group blocks. */
    String checksInDoubt(ServiceGroup group, ServingCounts here, GroupImpact impact, Set<String> leaving) {
        boolean paced = impact.atOnce() < here.unreserved();
        List<String> nodes = group.byNode.keySet().stream()
                .filter(node ->
                        (paced || !leaving.contains(node)) && group.on(node).inDoubt() > 0)
                .map(drain.cluster().rows()::nodeName)
                .sorted(TextOrder.CODE_POINTS)
                .toList();
        String instances = SummaryText.count(stayingInDoubt(group, here, impact), "instance");
        return group + " stays within its budget only by " + instances + " whose checks are unknown"
                + SummaryText.on(nodes);
    }

    /** A drain that spends no more budget passes even if the group is over budget already, as it does at the gate. */
    private static boolean refuses(@Nullable Integer budget, int spentBefore, int spentAfter) {
        return spentAfter > spentBefore && !SlaGate.fits(budget, spentAfter);
    }

    /** Why the group cannot be judged, if its rows lack a needed field, as those of an earlier release do. */
    Optional<String> doubt(ServiceGroup group, Room.Finding finding) {
        if (allowed.contains(group.id)) {
            return Optional.empty();
        }
        if (options.requireRoom() && finding == Room.Finding.UNKNOWN) {
            return Optional.of("the rows do not say what " + group + " needs, or what the other nodes offer");
        }
        if (group.stats.minUptime() == null && wantsUptime(group)) {
            return Optional.of("the rows of " + group + " are from a release that does not apply minUptime");
        }
        return Optional.empty();
    }

    private boolean wantsUptime(ServiceGroup group) {
        Subject subject = Subject.of(group.id).group(group.name).build();
        // The rows do not hold the job's meta, so an override that asks for meta may apply or not.
        return Stream.concat(
                        Stream.of(policy.settings(Rule.AVAILABILITY, subject, Map.of())),
                        policy.overrides().stream()
                                .filter(override -> !override.meta().isEmpty())
                                .map(override -> requireNonNull(override.rules().get(Rule.AVAILABILITY))))
                .anyMatch(settings -> !settings.minUptime().isZero());
    }
}
