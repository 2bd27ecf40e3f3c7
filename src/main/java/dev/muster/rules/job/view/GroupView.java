package dev.muster.rules.job.view;

import dev.muster.rules.Rules;
import dev.muster.state.violation.Episode;
import dev.muster.state.violation.Rule;
import java.util.Map;

/**
 * One group of a job at one instant of clock time.
 *
 * @param episodes by rule. Rules that come earlier in {@link Rules} have been evaluated at this instant
 * @param looping how many instances have crashed often enough, and lately enough, for a crash loop
 * @param downAfterLoop how many wanted instances have looped during the group's episode, and still do not serve
 */
public record GroupView(
        JobView job, String name, Map<Rule, Episode> episodes, Shortfall shortfall, int looping, int downAfterLoop) {}
