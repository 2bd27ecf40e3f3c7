package dev.muster.job;

import dev.muster.input.update.Disruption;
import dev.muster.input.update.NativeUpdate;
import dev.muster.input.update.Update;
import dev.muster.input.update.UpdateBuilder;
import dev.muster.log.Json;
import dev.muster.scheduler.Schedulers;
import dev.muster.state.source.HeldUpdate;

/** Converts updates to a form that a later release can read, and back. */
final class HeldUpdates {
    private HeldUpdates() {}

    static HeldUpdate store(long clock, Update update) {
        NativeUpdate own = update.nativeUpdate();
        Disruption request = update.disruption();
        return new HeldUpdate(
                clock,
                update.job(),
                update.task(),
                update.node(),
                own == null ? null : store(own),
                request == null ? null : Json.write(request));
    }

    private static HeldUpdate.Native store(NativeUpdate own) {
        String payload = Schedulers.named(own.format()).payloadToJson(own.payload());
        return new HeldUpdate.Native(own.format(), own.job(), payload, own.drainingNodes());
    }

    static Update restore(HeldUpdate held) {
        HeldUpdate.Native own = held.nativeUpdate();
        String request = held.request();
        return UpdateBuilder.builder()
                .job(held.job())
                .task(held.task())
                .node(held.node())
                .nativeUpdate(own == null ? null : restore(own))
                .disruption(request == null ? null : Json.read(request, Disruption.class))
                .build();
    }

    private static NativeUpdate restore(HeldUpdate.Native own) {
        byte[] payload = Schedulers.named(own.format()).payloadFromJson(own.payload());
        return new NativeUpdate(own.format(), own.job(), payload, own.drainingNodes());
    }
}
