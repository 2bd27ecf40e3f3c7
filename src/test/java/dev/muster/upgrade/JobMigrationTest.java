package dev.muster.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.Stamp;
import dev.muster.state.cluster.Budget;
import dev.muster.state.cluster.Group;
import dev.muster.state.cluster.Job;
import dev.muster.state.cluster.JobId;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobMigrationTest {
    private static Job unlimited(String id) {
        return Job.of(new JobId("default", id), new Stamp(1, Instant.EPOCH))
                .groups(List.of(new Group(Group.DEFAULT, 3, Budget.NONE, List.of())))
                .build();
    }

    @Test
    void shouldTakeTheBudgetOnlyFromAPelotonJobWithoutAnSla() {
        Job peloton = JobMigration.withoutPelotonsDefault(unlimited("1f0c2a9e-7b1d-4c55-9a10-3d2e8f6b7a41"));

        assertThat(peloton.groups()).containsExactly(new Group(Group.DEFAULT, 3, null, List.of()));
        assertThat(peloton.gateUnlimited()).isTrue();
        assertThat(JobMigration.withoutPelotonsDefault(unlimited("web"))).isEqualTo(unlimited("web"));
    }
}
