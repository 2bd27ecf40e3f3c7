package dev.muster.view.sla;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The figures of several groups, added up. Each counts by the time for which it was measured.
 *
 * @param exceeded how many of them have exceeded their own error budget, which a pooled one can hide
 * @param measuredShare the mean of theirs
 */
public record Total(
        int groups,
        int exceeded,
        BigDecimal measuredSeconds,
        BigDecimal downSeconds,
        BigDecimal maintenanceSeconds,
        BigDecimal errorBudgetSeconds,
        int incidents,
        double measuredShare,
        @Nullable Double uptime,
        @Nullable Double errorBudgetLeft) {

    static Total of(List<GroupFigures> groups) {
        BigDecimal down = GroupFigures.sum(groups, GroupFigures::downSeconds);
        BigDecimal allowed = GroupFigures.sum(groups, GroupFigures::errorBudgetSeconds);
        return new Total(
                groups.size(),
                (int) groups.stream().filter(GroupFigures::exceeded).count(),
                GroupFigures.sum(groups, GroupFigures::measuredSeconds),
                down,
                GroupFigures.sum(groups, GroupFigures::maintenanceSeconds),
                allowed,
                groups.stream().mapToInt(GroupFigures::incidents).sum(),
                groups.stream()
                        .mapToDouble(group -> requireNonNullElse(group.measuredShare(), 0.0))
                        .average()
                        .orElse(0),
                GroupFigures.shareLeft(down, GroupFigures.sum(groups, GroupFigures::upOrDownSeconds)),
                GroupFigures.shareLeft(down, allowed));
    }
}
