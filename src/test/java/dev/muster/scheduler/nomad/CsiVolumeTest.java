package dev.muster.scheduler.nomad;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.input.Decoded;
import dev.muster.input.Fields;
import dev.muster.state.cluster.Requirement;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsiVolumeTest {
    private static final Map<String, String> PLUGINS =
            Map.of("logs", "nfs", "db[0]", "ebs", "db[1]", "ebs", "db[2]", "nfs");

    @ParameterizedTest
    @CsvSource({"logs, false, 3, nfs", "new, false, 1, *", "db, true, 2, ebs", "db, true, 3, *"})
    void shouldRequireThePluginThatAllInstancesNeed(String source, boolean perAllocation, int count, String plugin) {
        ObjectNode job = Events.job(10, 0, count);
        job.withObject("/TaskGroups/0/Volumes/data")
                .put("Type", "csi")
                .put("Source", source)
                .put("PerAlloc", perAllocation);

        JobSpec spec = CsiVolume.resolve(JobSpec.read(Fields.of(job), new Decoded(null)), PLUGINS);

        assertThat(spec.groups().get(0).requirements())
                .containsExactly(Requirement.of(Requirement.Kind.CSI_PLUGIN, plugin));
    }
}
