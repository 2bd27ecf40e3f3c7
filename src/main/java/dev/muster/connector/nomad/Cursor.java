package dev.muster.connector.nomad;

/**
 * A place in Nomad's history. It is checkpointed.
 *
 * @param frame the index of the last frame, where the stream resumes; 0 before the first
 * @param highest the highest index of any frame or list
 * @param offset what turns an index into a version, which never goes back even when Nomad's indexes do
 * @param gaps how often updates were lost
 */
record Cursor(long frame, long highest, long offset, long gaps) {
    static final Cursor START = new Cursor(0, 0, 0, 0);

    Cursor atFrame(long index) {
        return new Cursor(index, Math.max(highest, index), offset, gaps);
    }

    Cursor havingSeen(long index) {
        return new Cursor(frame, Math.max(highest, index), offset, gaps);
    }

    Cursor afterGap() {
        return new Cursor(frame, highest, offset, gaps + 1);
    }

    /** Starts over with a cluster that was restored or rebuilt, so that all it says outranks what is known. */
    Cursor rewound() {
        return new Cursor(0, 0, offset + highest + 1, gaps + 1);
    }
}
