package dev.muster.rules.job;

import static java.util.Objects.requireNonNullElse;

import dev.muster.input.update.Disruption;
import dev.muster.log.row.DecisionRow;
import dev.muster.log.row.DecisionRowBuilder;
import dev.muster.rules.InstanceAvailability;
import dev.muster.rules.SlaGate;
import dev.muster.state.Due;
import dev.muster.state.cluster.JobType;
import dev.muster.state.cluster.Reason;
import dev.muster.state.cluster.Task;
import dev.muster.state.cluster.TaskState;
import dev.muster.state.job.Contribution;
import dev.muster.state.job.Instance;
import dev.muster.state.job.Reservation;
import dev.muster.state.job.TaskRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers disruption requests with {@link SlaGate}, and reserves budget for the changes that it allows. */
record Disruptions(JobState jobState) {

    void answer(Disruption request) {
        String key = request.group().length() + "#" + request.group() + request.request();
        if (jobState.tables.requests().get(key) != null) {
            return;
        }
        long forgotten = jobState.now() + jobState.policy.retention().toMillis();
        jobState.tables.requests().set(key, forgotten);
        jobState.tables.deadlines().add(forgotten, Due.Kind.REQUEST, key);
        jobState.tally.records++;
        jobState.context.putUntil(decide(request), forgotten);
    }

    void forget(String key) {
        jobState.tables.requests().set(key, null);
        jobState.tally.records--;
    }

    private DecisionRow decide(Disruption request) {
        String group = request.group();
        boolean known = jobState.exists() && jobState.groupNames().contains(group);
        boolean gated = jobState.job().type() == JobType.SERVICE;
        BitSet unsteady = known && gated
                ? InstanceMarks.unsteady(jobState.group(group), Contributions.count(jobState.job(), group))
                : new BitSet();
        List<Instance> all = known && gated ? relevant(request, unsteady) : List.of();
        Map<Integer, Instance> numbered = new HashMap<>();
        all.stream()
                .filter(instance -> instance.number() != null)
                .forEach(instance -> numbered.put(instance.number(), instance));
        // The gate knows instances by number. Where they have none it cannot tell which one a request means.
        boolean answerable = known
                && request.sourcesLive()
                && all.stream()
                        .noneMatch(instance -> instance.number() == null
                                && instance.contribution().present());
        Integer limit = known && !jobState.job().gateUnlimited()
                ? JobStatistics.group(jobState, group).maxUnavailable()
                : null;
        Set<Integer> unavailable = unavailable(group, numbered, unsteady);
        SlaGate gate = new SlaGate(limit, unavailable, List.of(), warmingUp(numbered, unavailable));
        Set<Integer> inDoubt = inDoubt(numbered);

        Map<SlaGate.Verdict, List<Disruption.Change>> verdicts = new EnumMap<>(SlaGate.Verdict.class);
        for (Disruption.Change change : request.changes().stream()
                .sorted(Comparator.comparingInt(Disruption.Change::instance))
                .toList()) {
            Instance instance = numbered.get(change.instance());
            SlaGate.Verdict verdict;
            if (!answerable
                    || (gated && instance == null && change.instance() >= Contributions.count(jobState.job(), group))) {
                verdict = SlaGate.Verdict.RETRY;
            } else {
                verdict = gated ? gate.ask(change, standing(instance), inDoubt) : SlaGate.Verdict.ALLOWED;
            }
            verdicts.computeIfAbsent(verdict, unused -> new ArrayList<>()).add(change);
        }

        Set<Integer> spent = Set.copyOf(gate.unavailable());
        List<Disruption.Change> held = verdicts.getOrDefault(SlaGate.Verdict.ALLOWED, List.of()).stream()
                .filter(change -> spent.contains(change.instance()))
                .toList();
        long expires = jobState.now() + jobState.policy.reservation().toMillis();
        held.forEach(change -> reserve(group, change, numbered.get(change.instance()), expires));
        return DecisionRowBuilder.builder()
                .request(request.request())
                .namespace(jobState.id.namespace())
                .job(jobState.id.job())
                .group(group)
                .maxUnavailable(limit)
                .expires(held.isEmpty() ? null : Instant.ofEpochMilli(expires))
                .allowed(numbers(verdicts, SlaGate.Verdict.ALLOWED))
                .denied(numbers(verdicts, SlaGate.Verdict.DENIED))
                .retry(numbers(verdicts, SlaGate.Verdict.RETRY))
                .unavailableInstances(gate.spending())
                .killedInstances(gate.killed())
                .build();
    }

    /**
     * The instances that the request names or that may spend budget; the whole group if its bitmap index is incomplete.
     */
    private List<Instance> relevant(Disruption request, BitSet unsteady) {
        if (jobState.group(request.group()).unmarked > 0) {
            return jobState.instances(request.group());
        }
        return IntStream.concat(unsteady.stream(), request.changes().stream().mapToInt(Disruption.Change::instance))
                .mapToObj(number -> jobState.tables.instances().get(Instances.key(request.group(), number)))
                .filter(Objects::nonNull)
                .toList();
    }

    /** The instances that spend budget: the desired ones that do not serve, and all that are reserved. */
    private Set<Integer> unavailable(String group, Map<Integer, Instance> numbered, BitSet unsteady) {
        Set<Integer> unavailable = new HashSet<>();
        int count = Contributions.count(jobState.job(), group);
        unsteady.stream()
                .filter(number -> number < count && !numbered.containsKey(number))
                .forEach(unavailable::add);
        numbered.forEach((number, instance) -> {
            Task task = current(instance);
            Contribution contribution = instance.contribution();
            boolean down = task == null || (contribution.wanted() && InstanceAvailability.unavailable(task));
            if (down || (instance.reservation() != null && (contribution.wanted() || contribution.present()))) {
                unavailable.add(number);
            }
        });
        return unavailable;
    }

    /** The desired instances whose serving tasks all have check results that can no longer be refreshed. */
    private Set<Integer> inDoubt(Map<Integer, Instance> numbered) {
        Set<Integer> inDoubt = new HashSet<>();
        numbered.forEach((number, instance) -> {
            Contribution contribution = instance.contribution();
            long doubtful = jobState.open(instance).stream()
                    .filter(InstanceAvailability::servingInDoubt)
                    .count();
            if (contribution.wanted() && doubtful > 0 && doubtful == contribution.serving()) {
                inDoubt.add(number);
            }
        });
        return inDoubt;
    }

    /** The other desired instances of which no task has served for {@code minUptime}. */
    private List<Integer> warmingUp(Map<Integer, Instance> numbered, Set<Integer> unavailable) {
        return numbered.entrySet().stream()
                .filter(each -> !unavailable.contains(each.getKey())
                        && each.getValue().contribution().wanted())
                .filter(each -> jobState.open(each.getValue()).stream()
                        .filter(InstanceAvailability::serving)
                        .allMatch(task -> Uptime.warmsUpUntil(jobState, task) > jobState.now()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The task that represents an instance: one that serves, or else the newest. */
    private @Nullable Task current(Instance instance) {
        TaskRecord newest = jobState.newest(instance);
        return jobState.open(instance).stream()
                .filter(InstanceAvailability::serving)
                .min(Comparator.comparing(InstanceAvailability::unavailable).thenComparing(Task::id))
                .orElse(newest == null ? null : newest.task());
    }

    private SlaGate.Standing standing(@Nullable Instance instance) {
        Task task = instance == null ? null : current(instance);
        long version = jobState.job().specVersion();
        if (instance == null || task == null) {
            return new SlaGate.Standing(true, true, null, version);
        }
        return new SlaGate.Standing(
                task.state() != TaskState.UNKNOWN,
                instance.contribution().wanted(),
                task.id(),
                requireNonNullElse(task.specVersion(), version));
    }

    private void reserve(String group, Disruption.Change change, @Nullable Instance known, long expires) {
        Instance instance = known != null
                ? known
                : Instance.empty(Instances.key(group, change.instance()), group, change.instance());
        Map<String, Integer> runs = new HashMap<>();
        jobState.open(instance).forEach(task -> runs.put(task.id(), task.restarts()));
        Reservation reservation = new Reservation(expires, runs, change.reason() == Reason.SLA_AWARE_RESTART);
        new Instances(jobState).save(instance.edit().reservation(reservation).build());
        jobState.tables.deadlines().add(expires, Due.Kind.INSTANCE, instance.key());
    }

    private static List<Integer> numbers(
            Map<SlaGate.Verdict, List<Disruption.Change>> verdicts, SlaGate.Verdict verdict) {
        return verdicts.getOrDefault(verdict, List.of()).stream()
                .map(Disruption.Change::instance)
                .toList();
    }
}
