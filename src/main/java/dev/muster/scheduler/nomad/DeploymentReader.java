package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import dev.muster.state.nomad.Deployment;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a deployment of the stream or of a listing. */
public final class DeploymentReader {
    static final Projection PROJECTION = Projection.of(
                    "Namespace", "JobID", "ID", "Status", "CreateIndex", "JobCreateIndex", "JobVersion")
            .and(Projection.of("StatusDescription", "CreateTime", "ModifyTime"))
            .with(
                    "TaskGroups",
                    Projection.mapOf(Projection.of("DesiredCanaries", "Promoted", "AutoPromote", "RequireProgressBy")));

    private static final Set<String> OVER = Set.of("successful", "failed", "cancelled");

    private static final Set<String> WAITING = Set.of("initializing", "pending", "blocked", "unblocking");

    private DeploymentReader() {}

    public static Deployment read(Fields deployment, long version) {
        String status = deployment.get("Status").text().strip().toLowerCase(Locale.ROOT);
        Map<String, Fields> groups = deployment.get("TaskGroups").entries();
        // Nomad promotes by itself only if every group that has canaries asks for it.
        boolean held = groups.values().stream()
                .anyMatch(
                        group -> hasCanaries(group) && !group.get("AutoPromote").bool(false));
        return new Deployment(
                deployment.get("ID").id(),
                version,
                deployment.get("CreateIndex").whole(0),
                deployment.get("JobCreateIndex").whole(0),
                deployment.get("JobVersion").whole(0),
                !OVER.contains(status),
                status.equals("running") && !held,
                WAITING.contains(status),
                status,
                status.equals("failed") ? deployment.get("StatusDescription").message() : null,
                deployment.get("CreateTime").nanos(),
                modified(deployment),
                0,
                status.equals("running") && held ? rollingGroups(groups) : List.of());
    }

    /** Nomad omits {@code ModifyTime} when a deployment ends. The latest progress deadline stands in for it. */
    private static @Nullable Instant modified(Fields deployment) {
        Stream<@Nullable Instant> deadlines = deployment.get("TaskGroups").entries().values().stream()
                .map(group -> group.get("RequireProgressBy").orNull(Values::time));
        Instant stated = deployment.get("ModifyTime").nanos();
        return stated != null
                ? stated
                : deadlines
                        .filter(Objects::nonNull)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
    }

    private static List<String> rollingGroups(Map<String, Fields> groups) {
        return groups.entrySet().stream()
                .filter(group -> !hasCanaries(group.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private static boolean hasCanaries(Fields group) {
        return group.get("DesiredCanaries").whole(0) > 0
                && !group.get("Promoted").bool(false);
    }
}
