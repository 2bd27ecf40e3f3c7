package dev.muster.state.nomad;

import org.jspecify.annotations.Nullable;

/**
 * Whether a job's releases have worked. A release is a version that changes more than a count.
 *
 * @param content a checksum of what the job's tasks run
 * @param newest the version of the newest release
 * @param failure the newest deployment that failed, unless a later one has succeeded
 * @param closedTo deployments that were created up to this index no longer count
 */
public record Releases(long content, long newest, @Nullable Deployment failure, long closedTo) {
    public static final Releases NONE = new Releases(0, 0, null, 0);
}
