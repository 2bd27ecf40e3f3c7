package dev.muster.scheduler.nomad.live;

import dev.muster.scheduler.nomad.Frame;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.JobSpec;
import dev.muster.scheduler.nomad.NodeSpec;
import dev.muster.state.cluster.JobId;
import dev.muster.state.cluster.Node;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The jobs and nodes as last read in full. A list has only stubs, and this spares a call for each one that has not
 * changed. It is thread-safe, and a wrong entry costs no more than that call.
 */
final class SpecCache {
    private final Map<JobId, Entry> jobs = new ConcurrentHashMap<>();
    private final Map<String, NodeSpec> nodes = new ConcurrentHashMap<>();

    private final VolumePlugins volumes = new VolumePlugins();

    private record Entry(@Nullable JobSpec spec, long version) {
        static final Entry UNREAD = new Entry(null, 0);
    }

    SpecCache(List<JobId> reported) {
        reported.forEach(id -> jobs.put(id, Entry.UNREAD));
    }

    VolumePlugins volumes() {
        return volumes;
    }

    void add(Frame frame) {
        for (NodeSpec spec : frame.nodes()) {
            add(spec);
        }
        for (JobChanges changes : frame.jobs()) {
            if (changes.removed()) {
                jobs.remove(changes.id());
            } else if (changes.job() != null) {
                add(changes.id(), changes.job(), changes.version());
            }
        }
    }

    void add(NodeSpec spec) {
        nodes.put(spec.node().id(), spec);
    }

    void add(JobId id, JobSpec spec, long version) {
        jobs.put(id, new Entry(spec, version));
    }

    @Nullable
    NodeSpec node(String id, long modifyIndex) {
        NodeSpec spec = nodes.get(id);
        return spec != null && !spec.node().deleted() && spec.modifyIndex() == modifyIndex ? spec : null;
    }

    /** One write can give a job two statuses under one index, so the status is compared too. */
    @Nullable
    JobSpec job(JobId id, NomadApi.Stub stub) {
        JobSpec spec = jobs.getOrDefault(id, Entry.UNREAD).spec();
        return spec != null
                        && spec.modifyIndex() == stub.modifyIndex()
                        && spec.status().toString().equals(stub.status())
                ? spec
                : null;
    }

    /** The namespaces that are known to hold jobs, even if the token can no longer see them. */
    Set<String> namespaces() {
        return jobs.keySet().stream().map(JobId::namespace).collect(Collectors.toSet());
    }

    List<Node> nodesWithDevices() {
        return nodes.values().stream()
                .map(NodeSpec::node)
                .filter(node -> !node.devices().isEmpty())
                .toList();
    }

    void retain(Batch.ExistingIds existingIds) {
        jobs.entrySet()
                .removeIf(job -> job.getValue().version() <= existingIds.version()
                        && !existingIds.jobs().contains(job.getKey()));
        nodes.values()
                .removeIf(spec -> spec.node().stamp().version() <= existingIds.version()
                        && !existingIds.nodes().contains(spec.node().id()));
    }

    /** Drops all specs. After Nomad's indexes have gone back, an equal index no longer means equal content. */
    void invalidate() {
        jobs.replaceAll((id, entry) -> Entry.UNREAD);
        nodes.clear();
    }
}
