package dev.muster.bench;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long users wait for an answer: from a folder, from a running {@code serve}, and in the earlier release. */
final class Commands {
    private static final Target FROM_A_FOLDER = Target.atLeast(4);
    private static final Target OVER_HTTP = Target.atMost(1);
    private static final Target BY_CURL = Target.atMost(0.1);
    private static final String SECONDS = "%.2f";
    private static final String FINE_SECONDS = "%.3f";

    private final Options options;
    private final Fleets fleets;
    private final Table table = new Table(
            "Commands and routes: seconds, median (least-greatest). A request's CPU is the server's",
            "Nodes",
            "Question",
            "Asked",
            "Wall",
            "CPU",
            "The first, wall",
            Release.EARLIER + ", wall",
            Release.EARLIER + ", CPU",
            "Wall against " + Release.EARLIER + " or the target");

    Commands(Lab lab, Fleets fleets) {
        this.options = lab.options;
        this.fleets = fleets;
    }

    Table measure() throws IOException {
        for (int nodes : options.clusterSizes()) {
            new Cluster(nodes).measure();
        }
        return table;
    }

    /** The rows of one size of cluster. */
    private final class Cluster {
        private final int nodes;
        private final Folder folder;
        private final Folder earlier;
        private final Questions questions;

        /** Those that have targets, at the usual size. */
        private final List<Question> urgent;

        private final List<Question> others;
        private final List<Question> routes;

        Cluster(int nodes) throws IOException {
            this.nodes = nodes;
            folder = fleets.folder(nodes);
            earlier = fleets.earlierFolder(nodes);
            questions = new Questions(folder.truth(), options.seed);
            urgent = List.of(questions.status(), questions.drainCheck(), questions.explain());
            others = options.targets
                    ? List.of()
                    : List.of(
                            questions.statusOfJob(),
                            questions.drainPlan(),
                            questions.report(),
                            questions.history(),
                            Questions.backtest(fleets.settings()));
            routes = options.targets ? List.of() : questions.routes();
        }

        void measure() {
            List<Question> commands =
                    Stream.concat(urgent.stream(), others.stream()).toList();
            commands.forEach(this::fromFolders);
            try (Server server = new Server(folder)) {
                commands.stream().filter(Question::isServed).forEach(question -> overHttp(server, question));
                if (!routes.isEmpty()) {
                    try (Server old = new Server(earlier)) {
                        routes.forEach(route -> fromServers(server, old, route));
                    }
                }
            }
        }

        private void fromFolders(Question question) {
            Question itsLike = inEarlierRelease(question);
            if (itsLike == null) {
                add(question, "from the folder", Timings.of(options.runs(), () -> folder.ask(question)), "", null, "");
                return;
            }
            List<Timings> timings =
                    Timings.inTurns(options.runs(), List.of(() -> folder.ask(question), () -> earlier.ask(itsLike)));
            double faster = speedUp(timings);
            String verdict = hasTarget(question) ? FROM_A_FOLDER.judge(faster) : Target.times(faster);
            add(question, "from the folder", timings.get(0), "", timings.get(1), verdict);
        }

        /** That release lacks three commands, and has something like only one of them. */
        private @Nullable Question inEarlierRelease(Question question) {
            return switch (question.arguments().get(0)) {
                case "explain" -> questions.statusOfJob();
                case "history", "backtest" -> null;
                default -> question;
            };
        }

        private void overHttp(Server server, Question question) {
            String first = first(server, question);
            List<Timings> timings =
                    Timings.inTurns(options.runs(), List.of(() -> server.ask(question), () -> server.curl(question)));
            add(question, "--from http://", timings.get(0), "", null, judge(question, OVER_HTTP, timings.get(0)));
            add(question, "by curl", timings.get(1), first, null, judge(question, BY_CURL, timings.get(1)));
        }

        private void fromServers(Server server, Server old, Question route) {
            String first = first(server, route);
            first(old, route);
            List<Timings> timings =
                    Timings.inTurns(options.runs(), List.of(() -> server.curl(route), () -> old.curl(route)));
            add(route, "by curl", timings.get(0), first, timings.get(1), Target.times(speedUp(timings)));
        }

        /** A server's first answer of a kind loads classes, so it is shown apart. */
        private static String first(Server server, Question question) {
            return Table.number(server.curl(question).wallSeconds(), 3);
        }

        private static double speedUp(List<Timings> nowAndBefore) {
            return nowAndBefore.get(1).wall().median()
                    / nowAndBefore.get(0).wall().median();
        }

        private boolean hasTarget(Question question) {
            return nodes == options.nodes() && urgent.contains(question);
        }

        private String judge(Question question, Target target, Timings timings) {
            return hasTarget(question) ? target.judgeSeconds(timings.wall().median()) : "";
        }

        private void add(
                Question question, String how, Timings now, String first, @Nullable Timings before, String verdict) {
            table.add(
                    Table.number(nodes, 0),
                    question.title(),
                    how,
                    now.wall().summary(FINE_SECONDS),
                    now.cpu().summary(SECONDS),
                    first,
                    before == null ? "" : before.wall().summary(FINE_SECONDS),
                    before == null ? "" : before.cpu().summary(SECONDS),
                    verdict);
        }
    }
}
