package dev.muster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.bench.workload.Truth;
import dev.muster.testing.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The questions about one workload, whose answers are held against the generator's books. */
final class Questions {
    private static final Set<String> VERDICTS = Set.of("safe", "unsafe");

    private final Truth truth;
    private final String job;
    private final String node;

    /** The seed picks the service and the node to ask about. */
    Questions(Truth truth, long seed) {
        Random random = new Random(seed);
        this.truth = truth;
        this.job = oneOf(truth.desiredByService().keySet(), random);
        this.node = oneOf(truth.activeByNode().keySet(), random);
    }

    private static String oneOf(Collection<String> names, Random random) {
        return names.stream().sorted().toList().get(random.nextInt(names.size()));
    }

    Question status() {
        return Question.command(
                        "status",
                        List.of("status"),
                        call -> call.exitCode() == 0
                                && sum(call.out(), "^Nodes: (.*)") == truth.nodes()
                                && sum(call.out(), "^Jobs: (.*)") >= services())
                .servedAt("/api/v1/status", json(answer -> {
                    JsonNode cluster = answer.at("/clusters/0");
                    return cluster.path("nodes").size() == truth.nodes()
                            && cluster.path("jobs").size() >= services();
                }));
    }

    Question statusOfJob() {
        return statusOf(job);
    }

    /** One that runs on every node, and so has the most history. */
    Question statusOfSystemJob() {
        return statusOf("platform/log-shipper");
    }

    private Question statusOf(String name) {
        long active = truth.jobs().get(name).active();
        return Question.command(
                        "status JOB", List.of("status", name), prints("^Tasks += \\d+ pending, " + active + " active"))
                .servedAt(
                        "/api/v1/status?job=" + name,
                        json(answer -> answer.at("/summary/stats/active").asLong(-1) == active));
    }

    Question explain() {
        return Question.command(
                        "explain JOB",
                        List.of("explain", job),
                        prints("^Job " + Pattern.quote(job) + "$").and(prints("^availability, group app: (?!unknown)")))
                .servedAt(
                        "/api/v1/explain?job=" + job,
                        json(answer -> !answer.has("doubt")
                                && answer.path("rules").findValuesAsText("rule").contains("availability")));
    }

    /** @param flags options that take no value */
    Question drainCheck(String... flags) {
        return drain(
                "drain-check",
                flags,
                node,
                "node=" + node,
                call -> call.exitCode() <= 1
                        && call.out().startsWith((call.exitCode() == 0 ? "SAFE" : "UNSAFE") + " to drain " + node),
                answer -> answer.path("nodes").size() == 1);
    }

    Question drainPlan(String... flags) {
        return drain(
                "drain-plan",
                flags,
                "--pool=default",
                "pool=default",
                call -> call.exitCode() <= 1 && sum(call.out(), "\\A(.*) can be drained") == truth.nodes(),
                answer -> answer.path("names").size() == truth.nodes());
    }

    private static Question drain(
            String name,
            String[] flags,
            String argument,
            String parameter,
            Predicate<Call> printed,
            Predicate<JsonNode> served) {
        List<String> arguments = new ArrayList<>(List.of(name, argument, "--allow-stale"));
        StringBuilder title = new StringBuilder(name);
        StringBuilder route = new StringBuilder("/api/v1/" + name + "?allow-stale=true&" + parameter);
        for (String flag : flags) {
            arguments.add("--" + flag);
            title.append(" --").append(flag);
            route.append('&').append(flag).append("=true");
        }
        return Question.command(title.toString(), arguments, printed)
                .servedAt(
                        route.toString(),
                        json(served.and(answer ->
                                VERDICTS.contains(answer.path("verdict").asText()))));
    }

    Question report() {
        return Question.command(
                        "report",
                        List.of("report"),
                        call -> call.exitCode() == 0
                                && matches(call.out(), "^\\S+ +app +[\\d.]+%").count() == services())
                .servedAt("/api/v1/report", json(answer -> answer.path("groups").size() == services()));
    }

    Question history() {
        return Question.command("history", List.of("history"), prints("^\\S+ +firing "))
                .servedAt(
                        "/api/v1/history",
                        json(answer -> answer.findValuesAsText("event").contains("firing")));
    }

    /** @param settings those that the folder was written with */
    static Question backtest(Path settings) {
        return Question.command(
                "backtest",
                List.of("backtest", "--config", settings.toString()),
                call -> call.exitCode() == 0 && findsNoDifference(call.out()));
    }

    static boolean findsNoDifference(String backtest) {
        return sum(backtest, "^No difference.*: (\\d+) episode") > 0;
    }

    /** What the page fetches every two seconds, in each of its views, and what Prometheus fetches. */
    List<Question> routes() {
        return List.of(
                view("overview", "", "overview", "/data/grid"),
                view("a job", "?job=" + job, "job", "/data/summary"),
                view("a node", "?node=" + node, "node", "/data/summary"),
                view("a search", "?q=failed", "overview", "/data/runs"),
                metrics());
    }

    private static Question view(String title, String query, String view, String part) {
        return Question.route(
                "The page, " + title,
                "/api/page" + query,
                json(answer -> answer.path("view").asText().equals(view)
                        && !answer.at(part).isEmpty()));
    }

    Question metrics() {
        long desired = truth.desiredByService().values().stream()
                .mapToLong(Long::longValue)
                .sum();
        long serving = truth.desiredByService().keySet().stream()
                .mapToLong(service -> truth.servingByJob().getOrDefault(service, 0L))
                .sum();
        String ofServices = "^muster_group_%s_instances\\{.*type=\"service\".*} (\\d+)";
        return Question.route(
                "/metrics",
                "/metrics",
                body -> sum(body, ofServices.formatted("desired")) == desired
                        && sum(body, ofServices.formatted("available")) == serving);
    }

    private int services() {
        return truth.desiredByService().size();
    }

    private static Predicate<Call> prints(String regex) {
        return call ->
                call.exitCode() == 0 && matches(call.out(), regex).findAny().isPresent();
    }

    private static Predicate<String> json(Predicate<JsonNode> test) {
        return body -> test.test(Output.json(body));
    }

    /** Adds up the numbers in the first group of every match. */
    private static long sum(String text, String regex) {
        Pattern number = Pattern.compile("\\d+");
        return matches(text, regex)
                .flatMap(match -> number.matcher(match.group(1)).results())
                .map(MatchResult::group)
                .mapToLong(Long::parseLong)
                .sum();
    }

    private static Stream<MatchResult> matches(String text, String regex) {
        return Pattern.compile(regex, Pattern.MULTILINE).matcher(text).results();
    }
}
