/**
 * The rules as plain Java: they get state, an update and a time, and know nothing of Flink or JSON. Internal.
 *
 * <p>Six principles decide their corner cases:
 *
 * <ul>
 *   <li>Every excuse ends. No sequence of updates keeps an outage silent.
 *   <li>Only serving counts. To be placed, to run or to stand by is not to serve.
 *   <li>One incident counts once, however many processes or records show it.
 *   <li>Only a person cancels. Batch work that the scheduler killed has failed.
 *   <li>Down has one meaning. The alert, the drain check, the SLA figures, the metrics and the views give one answer.
 *   <li>What is not known is never ok, and never silent.
 * </ul>
 */
package dev.muster.rules;
