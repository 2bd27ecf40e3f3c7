package dev.muster.scheduler.nomad.live;

import java.util.List;

/**
 * The leader's latest write index, from consistent reads. Stream heartbeats cannot prove progress, because a server
 * without quorum sends them too.
 *
 * @param time the wall-clock time before the reads: every earlier write has an index up to {@code index}
 * @param index that of the last write to nodes, jobs, allocations or deployments
 * @param namespaces that of the last write to namespaces
 * @param rewound whether the index has gone back, as after a restore from a snapshot
 */
record IndexProbe(long time, long index, long namespaces, boolean rewound) {

    static IndexProbe take(NomadApi api, Cursor before) throws NomadException, InterruptedException {
        long time = System.currentTimeMillis();
        long index = 0;
        for (ListEndpoint table :
                List.of(ListEndpoint.NODES, ListEndpoint.JOBS, ListEndpoint.ALLOCATIONS, ListEndpoint.DEPLOYMENTS)) {
            index = Math.max(index, api.index(table));
        }
        // The highest index seen may be that of a write to evaluations alone, so check those before concluding.
        boolean rewound = index < before.highestIndex() && api.index(ListEndpoint.EVALUATIONS) < before.highestIndex();
        // Last, so that it covers the namespace of every write up to the index.
        return new IndexProbe(time, index, api.index(ListEndpoint.NAMESPACES), rewound);
    }
}
