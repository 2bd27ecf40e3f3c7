package dev.muster.view.web;

import dev.muster.config.BadSetting;
import dev.muster.config.Settings;
import dev.muster.config.SettingsBuilder;
import dev.muster.log.read.Days;
import dev.muster.log.read.SlaTable;
import dev.muster.log.read.Snapshot;
import dev.muster.log.row.StreamName;
import dev.muster.view.OutputAccess;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Answers one request from the server's memory, wherever that gives what a reading of the output would.
 *
 * @param cluster the only one that was asked for
 * @param scans limits how many requests read the stored output at a time
 * @param searches the same for those that look only for runs
 */
record ServedAccess(BackgroundReader reader, @Nullable String cluster, Semaphore scans, Semaphore searches)
        implements OutputAccess {
    ServedAccess {
        String served = reader.settings().cluster();
        if (cluster != null && cluster.isBlank()) {
            throw new BadSetting("--cluster must not be empty");
        }
        if (cluster != null && served != null && !cluster.equals(served)) {
            throw new BadSetting("--cluster: this server has only the cluster " + served);
        }
    }

    @Override
    public Settings settings() {
        return cluster == null
                ? reader.settings()
                : SettingsBuilder.builder(reader.settings()).cluster(cluster).build();
    }

    @Override
    public void catchUp(Set<StreamName> streams) {
        reader.catchUp();
    }

    @Override
    public Snapshot read(Set<StreamName> streams, Duration staleAfter, Duration timeout) throws IOException {
        Snapshot all = reader.readNow(streams, staleAfter, timeout);
        return cluster == null ? all : all.only(cluster);
    }

    @Override
    public SlaTable sla(Days days) throws IOException {
        SlaTable followed = reader.slaNow();
        return followed.holds(days) ? followed : OutputAccess.super.sla(days);
    }

    @Override
    public <T> T scan(Scan<T> scan) throws IOException {
        return inTurn(scans, scan);
    }

    @Override
    public <T> T search(Scan<T> search) throws IOException {
        return inTurn(searches, search);
    }

    private <T> T inTurn(Semaphore turns, Scan<T> scan) throws IOException {
        try {
            turns.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException(Api.INTERRUPTED);
        }
        try {
            return scan.run(settings());
        } finally {
            turns.release();
        }
    }

    @Override
    public boolean takesClaims() {
        return true;
    }
}
