package dev.muster.bench;

import dev.muster.bench.workload.Truth;
import dev.muster.bench.workload.Workload;
import java.nio.file.Path;

/** The output of a replay, with the release that wrote it and so reads it, and what it must hold. */
record Folder(Release release, Path path, Truth truth) {
    static Folder replayed(Release release, Workload workload, Path path, String... options) {
        Call call = release.replay(workload, path, options);
        Lab.progress("%s: written in %.0f s", path.getFileName(), call.wallSeconds());
        return new Folder(release, path, workload.truth());
    }

    /** Runs the question's command on this folder, and checks its answer. */
    Call ask(Question question) {
        return question.checkPrinted(Call.run(release.command(question.arguments(), "--from", path.toString())));
    }
}
