package dev.muster.scheduler.nomad.live;

/**
 * The source's position in Nomad's event stream. Its field names are part of the checkpoint format.
 *
 * @param frameIndex the index of the last frame, where the stream resumes; 0 before the first
 * @param highestIndex the highest index of any frame or list
 * @param versionOffset added to an index to get a version, so that versions rise even if Nomad's indexes restart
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

    /** Resets the indexes for a restored or rebuilt cluster, with an offset above every version emitted so far. */
    Cursor rewound() {
        return new Cursor(0, 0, versionOffset + highestIndex + 1, gaps + 1);
    }
}
