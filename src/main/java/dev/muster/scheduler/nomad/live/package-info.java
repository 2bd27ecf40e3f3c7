/**
 * The source that follows a live Nomad cluster. Internal.
 *
 * <p>A {@code NomadFetcher} runs one {@code Session} after another on threads of its own. A session reads the event stream,
 * probes Nomad's indexes and lists the cluster. {@code Sequencer} puts all that in order and decides how far it can be
 * trusted. The {@code NomadReader} gives the result its clock times on Flink's thread, and holds what is checkpointed.
 */
package dev.muster.scheduler.nomad.live;
