package dev.muster.view.drain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.muster.log.read.Rows;
import dev.muster.log.row.GroupStats;
import dev.muster.rules.Allowance;
import dev.muster.rules.Policy;
import dev.muster.rules.SummaryText;
import dev.muster.rules.TextOrder;
import dev.muster.state.cluster.JobId;
import dev.muster.state.job.GroupState;
import dev.muster.state.violation.Rule;
import dev.muster.state.violation.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Judges what a drain does to the services and system jobs of one cluster. The check and the plan both ask here, so they cannot differ. */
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
        this.room = new Room(drain);
    }

    Drain drain() {
        return drain;
    }

    /** The groups of services and system jobs that have an instance on a node, whether it serves or not. */
    List<ServiceGroup> groupsOn(String node) {
        Rows rows = drain.cluster().rows();
        return rows.placementsOn(node).stream()
                .flatMap(row -> groups
                        .computeIfAbsent(
                                Rows.id(row),
                                id -> ServiceGroup.of(
                                        drain, requireNonNull(rows.jobs().get(id))))
                        .stream())
                .filter(group -> group.byNode.containsKey(node))
                .toList();
    }

    /** Looks for room for a group's instances on the nodes. */
    Room.Search search(ServiceGroup group, ServingCounts here, Set<String> nodes) {
        Predicate<String> stays = node -> !nodes.contains(node)
                && !drain.leaving(requireNonNull(drain.cluster().rows().nodes().get(node)));
        return room.search(group, group.replacements(here, stays), nodes);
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
        int availableAfter = group.updateMayTake(staying - atOnce, here) ? 0 : Math.max(0, staying - atOnce);
        boolean overBudget = refuses(group, here, staying, availableAfter);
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
                .unavailableAfter(missing(group, here, availableAfter))
                .overBudget(overBudget)
                .stranded(finding == Room.Finding.UNKNOWN ? null : !mayFit)
                .blocks((overBudget || (options.requireRoom() && !mayFit)) && !allowed.contains(group.id))
                .build();
    }

    /**
     * Whether the drain takes a group over its budget. One that makes nothing worse passes even if the group is over
     * budget already, as at the gate.
     *
     * @param staying the instances that can be relied on before the drain, those {@code here} included
     */
    private static boolean refuses(ServiceGroup group, ServingCounts here, int staying, int availableAfter) {
        // A surplus over the desired count can leave without using any budget. The reserved instances here are checked
        // again, since another instance may have failed after their reservation.
        int before = staying + here.serving() - here.unreserved();
        int missingAfter = missing(group, here, availableAfter);
        if (group.perNode() && availableAfter == 0 && before > 0 && !group.allowance.accepts(0)) {
            return true;
        }
        boolean spends = missingAfter > Math.max(0, group.desired() - before + group.total.retiring());
        // An instance that is stopped while it starts loses the excuse of its grace or its update.
        boolean endsExcuse = here.starting() > 0 && Allowance.stateOf(group.stats) != GroupState.OVER_BUDGET;
        return (spends || endsExcuse) && group.allowance.exceeded(availableAfter, missingAfter);
    }

    /** How many desired instances a group lacks if so many are left. One on a retiring node fills no place. */
    private static int missing(ServiceGroup group, ServingCounts here, int available) {
        return Math.max(0, group.desired() - Math.max(0, available - (group.total.retiring() - here.retiring())));
    }

    /** Whether a group blocks, or would if the instances that stay and whose checks are in doubt were down. */
    boolean mayBlock(ServiceGroup group, ServingCounts here, Room.Finding finding) {
        GroupImpact impact = impact(group, here, finding);
        int inDoubt = staying(group, here, impact, this::inDoubt);
        if (impact.blocks() || inDoubt == 0 || allowed.contains(group.id)) {
            return impact.blocks();
        }
        int atWorst = Math.max(0, impact.availableAfter() - inDoubt);
        return refuses(group, here, atWorst + impact.atOnce(), atWorst);
    }

    private int inDoubt(ServingCounts counts) {
        return counts.unknown() + (options.trustDeployment() ? 0 : counts.unseen());
    }

    /** How many of some kind of instance stay: those elsewhere, and those that a paced drain moves later. */
    private static int staying(
            ServiceGroup group, ServingCounts here, GroupImpact impact, ToIntFunction<ServingCounts> kind) {
        int ofKindHere = kind.applyAsInt(here);
        return kind.applyAsInt(group.total) - ofKindHere + Math.min(ofKindHere, here.unreserved() - impact.atOnce());
    }

    /** Says why a group that {@link #mayBlock} does. */
    String whyBlocking(ServiceGroup group, ServingCounts here, GroupImpact impact, Set<String> leaving) {
        if (impact.blocks()) {
            return impact.whyBlocking();
        }
        boolean paced = impact.atOnce() < here.unreserved();
        List<String> nodes = group.byNode.keySet().stream()
                .filter(node -> (paced || !leaving.contains(node)) && inDoubt(group.on(node)) > 0)
                .map(drain.cluster().rows()::nodeName)
                .sorted(TextOrder.CODE_POINTS)
                .toList();
        int inDoubt = staying(group, here, impact, this::inDoubt);
        String reliance = group + " stays within its budget only by " + SummaryText.count(inDoubt, "instance");
        return inDoubt == staying(group, here, impact, ServingCounts::unknown)
                ? reliance + " whose checks are unknown" + SummaryText.on(nodes)
                : reliance + " whose checks nobody polls" + SummaryText.on(nodes)
                        + "; follow Nomad live with consul.url set and nomad.checkRate above 0,"
                        + " or give --trust-deployment";
    }

    /** Why the group cannot be judged, if its rows lack a needed field, as those of an earlier release do. */
    Optional<String> doubt(ServiceGroup group, Room.Finding finding) {
        if (allowed.contains(group.id)) {
            return Optional.empty();
        }
        if (options.requireRoom() && finding == Room.Finding.UNKNOWN) {
            return Optional.of("the rows do not say what " + group + " needs, or what the other nodes offer");
        }
        if (!group.perNode() && group.stats.minUptime() == null && wantsUptime(group)) {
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
