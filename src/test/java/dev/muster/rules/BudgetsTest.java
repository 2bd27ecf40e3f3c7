package dev.muster.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.state.cluster.Budget;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetsTest {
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
        assertThat(Budgets.limit(Budget.parse(budget).orElseThrow(), desired)).isEqualTo(limit);
    }

    @ParameterizedTest
    @CsvSource({"KEEP_COUNT, 3, 5, 2", "KEEP_COUNT, 5, 5, 1", "KEEP_PERCENT, 50, 5, 2", "KEEP_PERCENT, 95, 10, 1"})
    void shouldAlwaysLetOneInstanceGoUnderAuroraPolicies(Budget.Kind kind, double amount, int desired, int limit) {
        assertThat(Budgets.limit(new Budget(kind, amount), desired)).isEqualTo(limit);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1.5", "101%", "half", "99999999999"})
    void shouldRefuseAnythingElse(String budget) {
        assertThat(Budget.parse(budget)).isEmpty();
    }
}
