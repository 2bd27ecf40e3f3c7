package dev.muster.bench;

import java.util.List;
import java.util.function.Supplier;

/** The seconds of repeated calls. */
record Timings(Samples wall, Samples cpu) {
    /** The calls take turns, so that a slow spell of the machine hits them alike. The result is in their order. */
    static List<Timings> inTurns(int runs, List<Supplier<Call>> calls) {
        List<Timings> timings = calls.stream()
                .map(call -> new Timings(new Samples(), new Samples()))
                .toList();
        for (int run = 0; run < runs; run++) {
            for (int i = 0; i < calls.size(); i++) {
                Call call = calls.get(i).get();
                timings.get(i).wall.add(call.wallSeconds());
                timings.get(i).cpu.add(call.cpuSeconds());
                Lab.progress(
                        "%.3f s, %.2f CPU-s: %s",
                        call.wallSeconds(), call.cpuSeconds(), String.join(" ", call.command()));
            }
        }
        return timings;
    }

    static Timings of(int runs, Supplier<Call> call) {
        return inTurns(runs, List.of(call)).get(0);
    }
}
