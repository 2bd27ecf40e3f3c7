package dev.muster.local;

import static java.util.Objects.requireNonNull;

import dev.muster.config.BadSetting;
import dev.muster.job.JobOptions;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.rest.messages.ClusterConfigurationInfoHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.jspecify.annotations.Nullable;

/**
 * The running job that {@code scripts/upgrade} is about to stop, as its Flink cluster describes it.
 *
 * @param heldSlots the slots that stopping it will free
 * @param cluster the JobManager's own configuration
 */
public record ReplacedJob(String name, int heldSlots, int freeSlots, ReadableConfig cluster) {
    /** Asks the cluster that the options name, as the {@code flink} command would. Null if no job is being replaced. */
    public static @Nullable ReplacedJob find(ReadableConfig flink) throws Exception {
        String id = flink.get(JobOptions.REPLACED_JOB);
        if (id == null) {
            return null;
        }
        Configuration options = Configuration.fromMap(flink.toMap());
        ClusterClientFactory<Object> factory = new DefaultClusterClientServiceLoader().getClusterClientFactory(options);
        try (ClusterDescriptor<Object> descriptor = factory.createClusterDescriptor(options);
                var client = (RestClusterClient<Object>) descriptor
                        .retrieve(requireNonNull(factory.getClusterId(options)))
                        .getClusterClient()) {
            JobDetailsInfo job = client.getJobDetails(JobID.fromHexString(id)).get();
            // All stages share slots, so the widest one decides.
            int held = job.getJobVertexInfos().stream()
                    .mapToInt(JobDetailsInfo.JobVertexDetailsInfo::getParallelism)
                    .max()
                    .orElse(0);
            Configuration cluster = new Configuration();
            client.sendRequest(
                            ClusterConfigurationInfoHeaders.getInstance(),
                            EmptyMessageParameters.getInstance(),
                            EmptyRequestBody.getInstance())
                    .get()
                    .forEach(entry -> cluster.setString(entry.getKey(), entry.getValue()));
            return new ReplacedJob(
                    job.getName(), held, client.getClusterOverview().get().getNumSlotsAvailable(), cluster);
        }
    }

    /**
     * Refuses a successor that would wait for slots. Flink shows such a job as running, while it watches nothing.
     *
     * @throws BadSetting if the cluster will have too few
     */
    public void checkSlotsFor(int parallelism) {
        if (parallelism > heldSlots + freeSlots && !copesWithFewSlots()) {
            throw new BadSetting(
                    "a parallelism of %d needs as many slots, but the running job has %d and the cluster %d more; lower it, or add a TaskManager"
                            .formatted(parallelism, heldSlots, freeSlots));
        }
    }

    /** The adaptive scheduler lowers the parallelism, and Kubernetes and YARN start TaskManagers on demand. */
    private boolean copesWithFewSlots() {
        String target = cluster.getOptional(DeploymentOptions.TARGET).orElse("");
        return cluster.get(JobManagerOptions.SCHEDULER) == JobManagerOptions.SchedulerType.Adaptive
                || target.startsWith("kubernetes")
                || target.startsWith("yarn");
    }
}
