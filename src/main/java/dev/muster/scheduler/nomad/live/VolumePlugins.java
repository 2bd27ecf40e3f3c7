package dev.muster.scheduler.nomad.live;

import dev.muster.input.BadInput;
import dev.muster.scheduler.nomad.CsiVolume;
import dev.muster.scheduler.nomad.JobChanges;
import dev.muster.scheduler.nomad.JobSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugin of each CSI volume, as last listed. No event tells of volumes. It is thread-safe. */
final class VolumePlugins {
    private static final Logger LOG = LoggerFactory.getLogger(VolumePlugins.class);

    /** Stands for the plugin of a volume that a job has named and no list has shown, so that it is looked for once. */
    private static final String ANY = "*";

    private final Map<String, Map<String, String>> byNamespace = new ConcurrentHashMap<>();
    private volatile boolean wanted;

    /** Whether a job that belongs on every fitting node has named a new volume since the last listing began. */
    boolean wanted() {
        return wanted;
    }

    void listingBegins() {
        wanted = false;
    }

    /** A list that fails leaves the last one standing. It only refines where jobs fit, which is not worth going blind. */
    void list(NomadApi api, String namespace) throws InterruptedException {
        Map<String, String> plugins = new ConcurrentHashMap<>();
        try {
            api.list(
                    ListEndpoint.VOLUMES,
                    namespace,
                    (volume, index) -> plugins.put(
                            volume.get("ID").id(), volume.get("PluginID").text(ANY)));
            byNamespace.put(namespace, plugins);
        } catch (NomadException | BadInput e) {
            LOG.warn("The CSI volumes of namespace {} cannot be listed: {}", namespace, e.getMessage());
        }
    }

    JobChanges resolve(JobChanges changes) {
        JobSpec job = changes.job();
        if (job == null || job.csiVolumes().isEmpty()) {
            return changes;
        }
        Map<String, String> plugins =
                byNamespace.computeIfAbsent(changes.id().namespace(), unused -> new ConcurrentHashMap<>());
        for (CsiVolume volume : job.csiVolumes()) {
            if (job.type().perNode() && plugins.putIfAbsent(volume.source(), ANY) == null && !changes.listed()) {
                wanted = true;
            }
        }
        return changes.with(CsiVolume.resolve(job, plugins));
    }
}
