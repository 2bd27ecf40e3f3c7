/**
 * The source that follows a live Nomad cluster. Internal.
 *
 * <p>{@code NomadFetcher} owns the threads. On them {@code StreamFollower} reads the event stream, probes Nomad's
 * indexes and lists the cluster, at the server that {@code Failover} chooses. {@code Sequencer} orders the results and
 * tracks their completeness. {@code NomadReader} assigns timestamps and watermarks on Flink's thread, and holds the
 * checkpointed state.
 */
package dev.muster.scheduler.nomad.live;
