package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A CSI volume that a group mounts. Only the volume's own record names the plugin that a node needs for it.
 *
 * @param perAllocation whether each instance mounts a volume of its own, {@code source[index]}
 */
public record CsiVolume(String group, String source, boolean perAllocation) {
    static final Requirement ANY_PLUGIN = Requirement.of(Requirement.Kind.CSI_PLUGIN, "*");

    static List<CsiVolume> read(Fields job) {
        List<CsiVolume> volumes = new ArrayList<>();
        for (Fields group : job.get("TaskGroups").items()) {
            group.get("Volumes").forEach((name, volume) -> {
                if (volume.get("Type").is("csi")) {
                    volumes.add(new CsiVolume(
                            group.get("Name").id(),
                            volume.get("Source").text(""),
                            volume.get("PerAlloc").bool(false)));
                }
            });
        }
        return volumes;
    }

    /** The job with its groups requiring their volumes' own plugins, as far as {@code plugins} has them by volume id. */
    public static JobSpec resolve(JobSpec job, Map<String, String> plugins) {
        return JobSpecBuilder.builder(job)
                .groups(job.groups().stream()
                        .map(group -> resolve(group, job.csiVolumes(), plugins))
                        .toList())
                .build();
    }

    private static Group resolve(Group group, List<CsiVolume> volumes, Map<String, String> plugins) {
        List<Requirement> requirements = new ArrayList<>(group.requirements());
        requirements.remove(ANY_PLUGIN);
        volumes.stream()
                .filter(volume -> volume.group.equals(group.name()))
                .map(volume -> volume.plugin(group.count(), plugins))
                .distinct()
                .sorted()
                .forEach(plugin -> requirements.add(Requirement.of(Requirement.Kind.CSI_PLUGIN, plugin)));
        return new Group(
                group.name(),
                group.count(),
                group.budget(),
                group.constraints(),
                requirements,
                group.healthyDeadlineMillis(),
                group.migrateMaxParallel(),
                group.resources());
    }

    /** A requirement holds for all instances, so any plugin will do where theirs differ. */
    private String plugin(int count, Map<String, String> plugins) {
        Stream<String> ids = perAllocation
                ? IntStream.range(0, count).mapToObj(index -> source + "[" + index + "]")
                : Stream.of(source);
        List<String> found = ids.map(id -> plugins.getOrDefault(id, ANY_PLUGIN.name()))
                .distinct()
                .limit(2)
                .toList();
        return found.size() == 1 ? found.get(0) : ANY_PLUGIN.name();
    }
}
