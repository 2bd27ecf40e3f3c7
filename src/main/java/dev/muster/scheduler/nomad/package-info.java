/**
 * Reads Nomad's event stream and the answers of its HTTP API. Internal.
 *
 * <p>Reading keeps only the few fields that the rules need, so a job's environment, templates and payload go no further.
 * A <em>version</em> orders the reports of one thing. In a stream it is the frame's index; the live source adds an
 * offset once Nomad's indexes have gone back.
 */
package dev.muster.scheduler.nomad;
