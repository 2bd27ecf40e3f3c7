package dev.muster.scheduler.nomad;

import dev.muster.input.Fields;
import dev.muster.input.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The service checks that a job declares for one of its groups. Nomad gives all of a group's services one provider.
 *
 * @param consul whether they run in Consul, and not in Nomad's client
 * @param lasting how many are registered for as long as the allocation runs
 * @param gateDeployments whether a deployment calls an allocation healthy only once they pass
 * @param readiness those with {@code on_update = "ignore"}
 * @param shortLived the tasks that are meant to end. Nomad goes on running their checks, which then fail
 */
public record GroupChecks(
        String group,
        boolean consul,
        int lasting,
        boolean gateDeployments,
        List<Name> readiness,
        List<String> shortLived) {
    static final Projection SERVICE =
            Projection.of("Name", "Provider").with("Checks", Projection.of("Name", "OnUpdate"));
    static final Projection TASK = Projection.of("Name", "Lifecycle");

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{[^}]*}");

    /** A check as the job names it. The client fills in variables such as <code>${NOMAD_ALLOC_INDEX}</code>. */
    public record Name(String service, String check) {}

    /** The checks of each group that has any. Batch jobs serve no traffic, so theirs are ignored. */
    static List<GroupChecks> read(Fields job) {
        if (!job.get("Type").is("service") && !job.get("Type").is("system")) {
            return List.of();
        }
        return job.get("TaskGroups").items().stream()
                .flatMap(group -> ofGroup(group).stream())
                .toList();
    }

    private static Optional<GroupChecks> ofGroup(Fields group) {
        List<Fields> services = new ArrayList<>(group.get("Services").items());
        int lasting = count(services);
        List<String> shortLived = new ArrayList<>();
        for (Fields task : group.get("Tasks").items()) {
            List<Fields> own = task.get("Services").items();
            Fields lifecycle = task.get("Lifecycle");
            services.addAll(own);
            if (!lifecycle.present() || lifecycle.get("Sidecar").bool(false)) {
                lasting += count(own);
            } else {
                shortLived.add(task.get("Name").prose());
            }
        }
        if (count(services) == 0) {
            return Optional.empty();
        }
        List<Name> readiness = new ArrayList<>();
        for (Fields service : services) {
            for (Fields check : service.get("Checks").items()) {
                if (check.get("OnUpdate").is("ignore")) {
                    readiness.add(new Name(
                            service.get("Name").prose(), check.get("Name").prose()));
                }
            }
        }
        return Optional.of(new GroupChecks(
                group.get("Name").id(),
                services.stream().noneMatch(service -> service.get("Provider").is("nomad")),
                lasting,
                group.get("Update").get("HealthCheck").is("checks"),
                readiness,
                shortLived));
    }

    private static int count(List<Fields> services) {
        return services.stream()
                .mapToInt(service -> service.get("Checks").items().size())
                .sum();
    }

    /** The checks to expect of another version of the job, which may have declared fewer: at most one. */
    public GroupChecks ofAnotherVersion() {
        return new GroupChecks(group, consul, Math.min(1, lasting), gateDeployments, readiness, shortLived);
    }

    /** Consul does not know a check's {@code on_update}, so it is found by its names. */
    public boolean isReadiness(String service, String check) {
        return readiness.stream().anyMatch(name -> fits(name.service(), service) && fits(name.check(), check));
    }

    private static boolean fits(String declared, String actual) {
        return declared.equals(actual)
                || (declared.contains("${")
                        && actual.matches(Stream.of(VARIABLE.split(declared, -1))
                                .map(Pattern::quote)
                                .collect(Collectors.joining(".*"))));
    }
}
