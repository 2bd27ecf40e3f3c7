package dev.muster.connector.kafka;

import dev.muster.connector.kafka.ReaderReport.Heartbeat;
import dev.muster.input.update.Update;
import dev.muster.serial.StateFallback;
import dev.muster.testing.FaultySource;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.OneInputStreamOperatorTestHarness;
import org.jspecify.annotations.Nullable;

/** {@link TopicStatus} behind two readers. The first has the heartbeats, and the second the faults. */
public final class FaultyTopic implements FaultySource {
    private static final Fault OFFLINE = new Fault("a partition is offline", "partition 1");
    private static final Fault TRANSACTION =
            new Fault("a transaction stays open", "transaction stays open in partition 1");
    private static final Fault HANGING = new Fault("the lookup hangs", "brokers have not answered");
    private static final Fault SLOW = new Fault("the reader falls behind", "not all read yet");
    private static final Fault FROZEN = new Fault("the readers are held up", "held up");
    private static final Fault DEAD_SENDER = new Fault("the heartbeats stop", "heartbeats have stopped");

    private final String name;
    private final boolean heartbeats;
    private OneInputStreamOperatorTestHarness<ReaderReport, Update> status;
    private Outlet out;
    private ReaderReportBuilder sound;
    private ReaderReportBuilder faulty;
    private long clock;
    private int secondsOfBacklog;

    public FaultyTopic(String name, boolean heartbeats, long firstMessage) {
        this.name = name;
        this.heartbeats = heartbeats;
        this.clock = firstMessage;
    }

    @Override
    public List<Fault> faults() {
        List<Fault> faults = new ArrayList<>(List.of(OFFLINE, TRANSACTION, HANGING, SLOW, FROZEN));
        if (heartbeats) {
            faults.add(DEAD_SENDER);
        }
        return faults;
    }

    @Override
    public void start(long now, int secondsOfBacklog, Outlet out) throws Exception {
        OperatorSubtaskState state = status == null ? null : status.snapshot(1, now);
        close();
        status = new OneInputStreamOperatorTestHarness<>(new TopicStatus(name, StateFallback.none()));
        status.setProcessingTime(now);
        if (state != null) {
            status.initializeState(state);
        }
        status.open();
        this.out = out;
        this.secondsOfBacklog = secondsOfBacklog;
        sound = ReaderReportBuilder.builder().subtask(0).subtasks(2);
        faulty = ReaderReportBuilder.builder().subtask(1).subtasks(2);
    }

    @Override
    public boolean second(long now, @Nullable Fault fault) throws Exception {
        status.setProcessingTime(now);
        if (FROZEN.equals(fault)) {
            return false;
        }
        boolean reads = fault == null || fault.equals(DEAD_SENDER);
        boolean gains = reads && secondsOfBacklog > 0;
        if (gains) {
            clock += (now - clock) / (1 + secondsOfBacklog--);
        } else if (reads) {
            clock = now;
            faulty.confirmed(now);
        } else if (SLOW.equals(fault)) {
            clock += 100;
        }
        if (!OFFLINE.equals(fault) && !HANGING.equals(fault)) {
            faulty.contact(now).backlog(1000L * secondsOfBacklog + (reads ? 0 : 1));
        }
        faulty.problem(OFFLINE.equals(fault) ? "the brokers do not answer for partition 1" : null)
                .openTransaction(TRANSACTION.equals(fault) ? 1 : null);
        sound.contact(now).confirmed(now).heartbeat(null);
        // A sender's first heartbeat is in the backlog.
        if (sound.lastArrival() == 0 || (now % 10_000 == 0 && !DEAD_SENDER.equals(fault))) {
            long sent = DEAD_SENDER.equals(fault) ? 1 : now;
            sound.lastUpdate(sent).lastArrival(sent).heartbeat(heartbeats ? new Heartbeat(sent, sent, now, 0) : null);
        }
        status.processWatermark(clock - 1);
        status.processElement(sound.build(), 0);
        status.processElement(faulty.build(), 0);
        for (Object next = status.getOutput().poll();
                next != null;
                next = status.getOutput().poll()) {
            if (next instanceof StreamRecord<?> record) {
                out.report().accept(((Update) record.getValue()).sourceStatus(), record.getTimestamp());
            } else {
                out.watermark().accept(((Watermark) next).getTimestamp());
            }
        }
        return gains;
    }

    @Override
    public void close() throws Exception {
        if (status != null) {
            status.close();
        }
    }
}
