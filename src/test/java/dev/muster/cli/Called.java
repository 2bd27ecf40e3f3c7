package dev.muster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.log.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;

/** What one of the reading commands printed and returned. A wrong call is thrown. */
public record Called(int exit, String out) {

    /** Calls the reading command of this name. */
    public static Called command(String name, Object from, String... args) {
        Callable<Integer> command =
                new CommandLine(Main.class).getSubcommands().get(name).getCommand();
        return call(command, from, args);
    }

    static Called call(Callable<Integer> command, Object from, String... args) {
        return call(command, CommandLine.Help.Ansi.OFF, from, args);
    }

    static Called call(Callable<Integer> command, CommandLine.Help.Ansi ansi, Object from, String... args) {
        StringWriter out = new StringWriter();
        new CommandLine(command)
                .setOut(new PrintWriter(out))
                .setColorScheme(CommandLine.Help.defaultColorScheme(ansi))
                .parseArgs(Stream.concat(Stream.of("--from", from.toString()), Stream.of(args))
                        .toArray(String[]::new));
        try {
            int exit = command.call();
            return new Called(exit, out.toString().replace(System.lineSeparator(), "\n"));
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    public JsonNode json() {
        return Json.parse(out.getBytes(StandardCharsets.UTF_8));
    }
}
