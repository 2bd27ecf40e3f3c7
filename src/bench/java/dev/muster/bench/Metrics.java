package dev.muster.bench;

import dev.muster.bench.workload.InputFormat;
import dev.muster.bench.workload.Stories;
import dev.muster.bench.workload.Workload;
import java.io.IOException;

/** What a scrape of very many jobs costs {@code serve}, against the earlier release. */
final class Metrics {
    private static final Target TARGET = Target.atLeast(5);

    private Metrics() {}

    static Table measure(Lab lab) throws IOException {
        int jobs = lab.options.size(100_000, 5_000);
        Workload workload = lab.generate(
                "jobs", Stories.steady(lab.options.nodes(), jobs, 1), InputFormat.MUSTER, Workload.WHOLE_STORY);
        Timings now = scrapes(lab, Folder.replayed(Release.current(), workload, lab.output()));
        Timings before =
                scrapes(lab, Folder.replayed(Release.earlier(lab.options.release), workload, lab.file("earlier")));
        Table table = new Table(
                "/metrics: seconds, median (least-greatest). The CPU is the server's",
                "Jobs",
                "Wall",
                "CPU",
                Release.EARLIER + ", wall",
                Release.EARLIER + ", CPU",
                "Less CPU by");
        table.add(
                Table.number(jobs, 0),
                now.wall().summary("%.2f"),
                now.cpu().summary("%.2f"),
                before.wall().summary("%.2f"),
                before.cpu().summary("%.2f"),
                TARGET.judge(before.cpu().median() / now.cpu().median()));
        return table;
    }

    /** One server at a time, since at this size its work between requests would delay the other. */
    private static Timings scrapes(Lab lab, Folder folder) {
        Question metrics = new Questions(folder.truth(), lab.options.seed).metrics();
        try (Server server = new Server(folder)) {
            Lab.progress("the first scrape: %.2f CPU-s", server.curl(metrics).cpuSeconds());
            return Timings.of(lab.options.runs(), () -> server.curl(metrics));
        }
    }
}
