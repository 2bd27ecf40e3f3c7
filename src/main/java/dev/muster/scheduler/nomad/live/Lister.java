package dev.muster.scheduler.nomad.live;

import static java.util.Objects.requireNonNull;

import dev.muster.input.BadInput;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.scheduler.nomad.Allocation;
import dev.muster.scheduler.nomad.DeploymentReader;
import dev.muster.scheduler.nomad.EvaluationReader;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.JobSpec;
import dev.muster.scheduler.nomad.NodeSpec;
import dev.muster.scheduler.nomad.Values;
import dev.muster.state.Stamp;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.function.ObjLongConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lists the cluster once. A wildcard list silently omits the namespaces that the token cannot read, whose jobs would
 * look deleted. So each namespace is listed by name, which fails with a refusal instead.
 */
final class Lister {
    private static final Pattern BEFORE_1_9_6 = Pattern.compile("(0|1\\.[0-8]|1\\.9\\.[0-5])\\b");

    private final NomadApi api;
    private final SpecCache specCache;
    private final ExecutorService threads;
    private final Runnable step;
    private final long floor;
    private final long offset;
    private final Decoded faults = new Decoded(null);
    private final List<Node> nodes = new ArrayList<>();
    private final Set<String> nodeIds = new HashSet<>();
    private final Map<JobId, JobChanges.Draft> drafts = new LinkedHashMap<>();
    private final Set<JobId> incomplete = new HashSet<>();
    private final Set<String> namespacesWithVolumes = new HashSet<>();
    private long highest;

    /** @param step is run for each entry of a list, and for each job and node once it is known in full */
    Lister(
            NomadApi api,
            SpecCache specCache,
            ExecutorService threads,
            Runnable step,
            IndexProbe before,
            Cursor cursor) {
        this.api = api;
        this.specCache = specCache;
        this.threads = threads;
        this.step = step;
        this.floor = Math.max(before.index(), cursor.highestIndex());
        this.offset = cursor.versionOffset();
        this.highest = floor;
    }

    Listing list() throws NomadException, InterruptedException {
        specCache.volumes().listingBegins();
        try {
            SortedSet<String> namespaces = new TreeSet<>(specCache.namespaces());
            list(
                    ListEndpoint.NAMESPACES,
                    ListEndpoint.ALL_NAMESPACES,
                    (item, index) -> namespaces.add(item.get("Name").id()));
            listNodes();
            // Before 1.9.6 the stream also opens for a token that sees only some namespaces. Servers are at least as
            // new as their clients, so the check is needed only if all clients are that old.
            if (!nodes.isEmpty() && nodes.stream().allMatch(Lister::before196)) {
                api.requireWildcard();
            }
            for (String namespace : namespaces) {
                listJobs(namespace);
            }
        } catch (BadInput e) {
            // If an entry's id is unreadable, deletions cannot be detected, so the whole listing fails.
            throw new NomadException("a list from Nomad cannot be read: " + e.getMessage());
        }
        List<JobChanges> jobs = new ArrayList<>();
        drafts.forEach((id, draft) ->
                jobs.add(specCache.volumes().resolve(draft.listing(incomplete.contains(id) ? null : offset + floor))));
        Batch.ExistingIds existingIds = new Batch.ExistingIds(offset + floor, drafts.keySet(), nodeIds);
        return new Listing(floor, highest, nodes, jobs, existingIds, faults.cause());
    }

    private void list(ListEndpoint table, String namespace, ObjLongConsumer<Fields> entries)
            throws NomadException, InterruptedException {
        api.list(table, namespace, (entry, index) -> {
            entries.accept(entry, index);
            step.run();
        });
    }

    private static boolean before196(Node node) {
        return BEFORE_1_9_6
                .matcher(node.attributes().getOrDefault("attr.nomad.version", ""))
                .lookingAt();
    }

    /** At least the floor: after a snapshot restore a list's index can be below known versions, yet must win. */
    private long version(long index) {
        highest = Math.max(highest, index);
        return offset + Math.max(floor, index);
    }

    private void listNodes() throws NomadException, InterruptedException {
        Map<String, Long> changed = new LinkedHashMap<>();
        list(ListEndpoint.NODES, ListEndpoint.ALL_NAMESPACES, (stub, index) -> {
            String id = stub.get("ID").id();
            NodeSpec known = specCache.node(id, stub.get("ModifyIndex").whole());
            nodeIds.add(id);
            if (known == null) {
                changed.put(id, index);
            } else {
                add(known, index);
            }
        });
        ParallelCalls.fetch(
                threads,
                changed.keySet(),
                api::node,
                (id, node) -> faults.attempt(() -> {
                    NodeSpec spec = NodeSpec.read(node, version(requireNonNull(changed.get(id))));
                    specCache.add(spec);
                    add(spec, requireNonNull(changed.get(id)));
                }));
    }

    private void add(NodeSpec spec, long index) {
        step.run();
        Node node = spec.node();
        long version = version(Math.max(index, spec.modifyIndex()));
        nodes.add(node.edit().stamp(new Stamp(version, node.stamp().time())).build());
    }

    /** Lists jobs before their parts. Parts of a job registered in between are skipped; the stream brings them. */
    private void listJobs(String namespace) throws NomadException, InterruptedException {
        Map<JobId, Long> changed = new LinkedHashMap<>();
        Map<JobId, NomadApi.Stub> stubs = new HashMap<>();
        int before = drafts.size();
        list(ListEndpoint.JOBS, namespace, (stub, index) -> {
            JobId id = Values.jobId(stub, "ID");
            NomadApi.Stub last = new NomadApi.Stub(
                    stub.get("ModifyIndex").whole(), stub.get("Status").text(""));
            JobSpec known = specCache.job(id, last);
            stubs.put(id, last);
            drafts.put(id, new JobChanges.Draft(id));
            if (known == null) {
                changed.put(id, index);
            } else {
                add(id, known, index);
            }
        });
        if (drafts.size() == before) {
            return;
        }
        ParallelCalls.fetch(
                threads,
                changed.keySet(),
                id -> api.job(id, requireNonNull(stubs.get(id))),
                (id, job) -> faults.attempt(() -> {
                    if (!job.json().path("ID").asText().equals(id.job())) {
                        throw new BadInput("Nomad's API cannot be asked for a listed job, whose id is no valid path");
                    }
                    JobSpec spec = JobSpec.read(job, faults);
                    specCache.add(id, spec, offset + floor);
                    add(id, spec, requireNonNull(changed.get(id)));
                }));
        if (namespacesWithVolumes.contains(namespace)) {
            specCache.volumes().list(api, namespace);
        }
        listParts(
                ListEndpoint.DEPLOYMENTS,
                namespace,
                (draft, item, version) -> draft.add(DeploymentReader.read(item, version)));
        listParts(
                ListEndpoint.ALLOCATIONS,
                namespace,
                (draft, item, version) -> draft.add(Allocation.read(item, version)));
        // Last, so that it has the follow-up that a listed allocation names.
        listParts(
                ListEndpoint.EVALUATIONS,
                namespace,
                (draft, item, version) -> draft.add(EvaluationReader.read(item, version)));
    }

    private void add(JobId id, JobSpec spec, long index) {
        step.run();
        if (!spec.csiVolumes().isEmpty()) {
            namespacesWithVolumes.add(id.namespace());
        }
        requireNonNull(drafts.get(id)).job(spec, version(Math.max(index, spec.modifyIndex())));
    }

    private void listParts(ListEndpoint table, String namespace, PartReader reader)
            throws NomadException, InterruptedException {
        list(table, namespace, (item, index) -> {
            JobId job = Values.jobId(item, "JobID");
            JobChanges.Draft draft = drafts.get(job);
            if (draft == null) {
                return;
            }
            try {
                reader.read(draft, item, version(index));
            } catch (BadInput e) {
                faults.reject(table.path() + e.getMessage());
                incomplete.add(job);
            }
        });
    }

    private interface PartReader {
        void read(JobChanges.Draft draft, Fields item, long version);
    }

    /**
     * A snapshot of the cluster. It takes many calls, so it is not atomic.
     *
     * @param index every write up to it is included; later ones may be
     * @param highest the highest index of any answer
     * @param rejected why some objects could not be read, if any could not
     */
    record Listing(
            long index,
            long highest,
            List<Node> nodes,
            List<JobChanges> jobs,
            Batch.ExistingIds existingIds,
            @Nullable String rejected) {}
}
