package dev.muster.bench;

import java.util.List;
import java.util.function.Predicate;

/**
 * Something that users ask, and how to know a right answer. {@link Questions} has them all.
 *
 * @param arguments of its command, without {@code --from}; none if only the server answers it
 * @param printed tests the command's exit code and output
 * @param route the server's path and query; empty if only the command answers it
 * @param served tests the route's body
 */
record Question(String title, List<String> arguments, Predicate<Call> printed, String route, Predicate<String> served) {
    static Question command(String title, List<String> arguments, Predicate<Call> printed) {
        return new Question(title, arguments, printed, "", body -> false);
    }

    static Question route(String title, String route, Predicate<String> served) {
        return new Question(title, List.of(), call -> false, route, served);
    }

    Question servedAt(String path, Predicate<String> body) {
        return new Question(title, arguments, printed, path, body);
    }

    boolean isServed() {
        return !route.isEmpty();
    }

    Call checkPrinted(Call call) {
        return call.require(printed.test(call));
    }

    Call checkServed(Call call) {
        return call.require(call.exitCode() == 0 && served.test(call.out()));
    }
}
