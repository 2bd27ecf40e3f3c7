package dev.muster.local;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.BadSetting;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The job holds three slots, and one more is free. */
class ReplacedJobTest {
    private static ReplacedJob on(String option, String value) {
        return new ReplacedJob("muster default", 3, 1, Configuration.fromMap(Map.of(option, value)));
    }

    @ParameterizedTest
    @CsvSource({"execution.target, remote", "jobmanager.scheduler, default", "rest.port, 8081"})
    void shouldRefuseMoreThanTheHeldAndTheFreeSlots(String option, String value) {
        assertThatNoException().isThrownBy(() -> on(option, value).checkSlotsFor(4));
        assertThatThrownBy(() -> on(option, value).checkSlotsFor(5))
                .isInstanceOf(BadSetting.class)
                .hasMessageContaining("the running job has 3 and the cluster 1 more");
    }

    @ParameterizedTest
    @CsvSource({
        "execution.target, kubernetes-session",
        "execution.target, yarn-session",
        "jobmanager.scheduler, adaptive"
    })
    void shouldLeaveItToAClusterThatCopes(String option, String value) {
        assertThatNoException().isThrownBy(() -> on(option, value).checkSlotsFor(5));
    }
}
