package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.cluster.Budget;
import dev.muster.state.job.GroupState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllowanceTest {
    @ParameterizedTest
    @CsvSource({
        "25%, 0, 0",
        "25%, 1, 0",
        "25%, 2, 1",
        "25%, 4, 1",
        "25%, 5, 2",
        "99%, 3, 2",
        "100%, 3, 3",
        "7%, 100, 7",
        "0%, 9, 0",
        "0.5%, 1000, 5",
        "2, 1, 2",
        "none, 5,"
    })
    void shouldRoundAPercentageUpButLeaveOneInstance(String budget, int desired, Integer limit) {
        assertThat(Allowance.of(Budget.parse(budget).orElseThrow(), desired).limit())
                .isEqualTo(limit);
    }

    @ParameterizedTest
    @CsvSource({"KEEP_COUNT, 3, 5, 2", "KEEP_COUNT, 5, 5, 1", "KEEP_PERCENT, 50, 5, 2", "KEEP_PERCENT, 95, 10, 1"})
    void shouldAlwaysLetOneInstanceGoUnderAuroraPolicies(Budget.Kind kind, double amount, int desired, int limit) {
        assertThat(Allowance.of(new Budget(kind, amount), desired).limit()).isEqualTo(limit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1.5", "101%", "half", "99999999999"})
    void shouldRefuseAnythingElse(String budget) {
        assertThat(Budget.parse(budget)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        // The budget of a group of four; how many serve; how many are missing without an excuse; whether it is in
        // grace.
        "1,    3, 1, false, UP",
        "1,    2, 2, false, OVER_BUDGET",
        "1,    2, 1, false, UP",
        "1,    0, 0, false, OUTAGE",
        "1,    0, 1, false, OVER_BUDGET",
        "9,    0, 4, false, OVER_BUDGET",
        "100%, 0, 4, false, OUTAGE",
        "none, 0, 4, false, OUTAGE",
        "none, 1, 3, false, UP",
        "1,    0, 0, true,  STARTING"
    })
    void shouldDecideWhetherAGroupIsDown(String budget, int serving, int unexcused, boolean inGrace, GroupState state) {
        Allowance allowance = Allowance.of(Budget.parse(budget).orElseThrow(), 4);

        assertThat(allowance.state(serving, 4 - serving, unexcused, inGrace)).isEqualTo(state);
    }
}
