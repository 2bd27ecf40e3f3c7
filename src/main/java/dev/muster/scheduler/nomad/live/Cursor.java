package dev.muster.scheduler.nomad.live;

/**
 * A place in Nomad's history. Its field names are stored.
 *
 * @param frameIndex the index of the last frame, where the stream resumes; 0 before the first
 * @param highestIndex the highest index of any frame or list
 * @param versionOffset what turns an index into a version, which never goes back even when Nomad's indexes do
 * @param gaps how often updates were lost
 */
record Cursor(long frameIndex, long highestIndex, long versionOffset, long gaps) {
    static final Cursor START = new Cursor(0, 0, 0, 0);

    Cursor atFrame(long index) {
        return new Cursor(index, Math.max(highestIndex, index), versionOffset, gaps);
    }

    Cursor havingSeen(long index) {
        return new Cursor(frameIndex, Math.max(highestIndex, index), versionOffset, gaps);
    }

    Cursor afterGap() {
        return new Cursor(frameIndex, highestIndex, versionOffset, gaps + 1);
    }

    /** Starts over with a cluster that was restored or rebuilt, so that all it says outranks what is known. */
    Cursor rewound() {
        return new Cursor(0, 0, versionOffset + highestIndex + 1, gaps + 1);
    }
}
