package dev.muster.cli;

import static java.util.Objects.requireNonNull;

import dev.muster.config.BadSetting;
import dev.muster.view.OutputAccess;
import dev.muster.view.web.Commands;
import dev.muster.view.web.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Translates between a reading command's arguments and the parameters of its route. An option is the parameter of its
 * name, and {@code JOB} and {@code NODE} are {@code job} and {@code node}.
 */
public final class Routes implements Commands {
    private static final Map<String, Supplier<ReaderCommand>> COMMANDS = Map.of(
            "status",
            StatusCommand::new,
            "explain",
            ExplainCommand::new,
            "history",
            HistoryCommand::new,
            "report",
            ReportCommand::new,
            DrainCheckCommand.NAME,
            DrainCheckCommand::new,
            DrainPlanCommand.NAME,
            DrainPlanCommand::new);

    private final Duration staleAfter;

    /** @param staleAfter the server's. It is the routes' default too, if it is stricter than that of the commands */
    public Routes(Duration staleAfter) {
        this.staleAfter = ObjectUtils.min(staleAfter, StaleAfterOption.defaultLimit());
    }

    @Override
    public Set<String> names() {
        return COMMANDS.keySet();
    }

    @Override
    public Reply run(String name, List<Map.Entry<String, String>> parameters, OutputAccess output, boolean colour)
            throws IOException, InterruptedException {
        ReaderCommand command = requireNonNull(COMMANDS.get(name)).get();
        // A value is never taken for an option, or for the name of a file of arguments.
        CommandLine parser = new CommandLine(command).setExpandAtFiles(false).setAllowOptionsAsOptionParameters(true);
        OptionSpec limit = parser.getCommandSpec().findOption(StaleAfterOption.NAME);
        parser.setDefaultValueProvider(argument -> argument.equals(limit) ? staleAfter.toMillis() + "ms" : null);
        try {
            parser.parseArgs(arguments(parser.getCommandSpec(), parameters));
        } catch (ParameterException e) {
            throw new BadSetting(String.valueOf(e.getMessage()));
        }
        return command.ask(output, colour, why -> {});
    }

    /** The parameters of a command that has been parsed. */
    static List<Map.Entry<String, String>> parameters(CommandSpec command) {
        List<Map.Entry<String, String>> parameters = new ArrayList<>();
        declared(command).forEach((name, argument) -> {
            if (!isFlag(argument)) {
                argument.originalStringValues().forEach(value -> parameters.add(Map.entry(name, value)));
            } else if (argument.<Boolean>getValue()) {
                parameters.add(Map.entry(name, "true"));
            }
        });
        return parameters;
    }

    private static String[] arguments(CommandSpec command, List<Map.Entry<String, String>> parameters) {
        Map<String, ArgSpec> declared = declared(command);
        List<String> options = new ArrayList<>();
        List<String> positional = new ArrayList<>(List.of("--"));
        for (Map.Entry<String, String> parameter : parameters) {
            String name = parameter.getKey();
            String value = parameter.getValue();
            ArgSpec argument = declared.get(name);
            if (argument == null) {
                throw new BadSetting("\"%s\" is no parameter of %s, which takes %s"
                        .formatted(name, command.name(), String.join(", ", declared.keySet())));
            }
            if (isFlag(argument) && !Set.of("true", "false").contains(value)) {
                throw new BadSetting(name + " must be true or false");
            }
            if (argument.isPositional()) {
                positional.add(value);
            } else {
                options.add("--" + name + "=" + value);
            }
        }
        options.addAll(positional);
        return options.toArray(String[]::new);
    }

    /** Leaves out the {@link SourceOptions}, so that no request can name a file on the server. */
    private static Map<String, ArgSpec> declared(CommandSpec command) {
        List<ArgSpec> local =
                requireNonNull(command.mixins().get(ReaderCommand.SOURCE)).args();
        Map<String, ArgSpec> declared = new LinkedHashMap<>();
        for (ArgSpec argument : command.args()) {
            if (!local.contains(argument) && !argument.inherited()) {
                declared.put(
                        argument instanceof OptionSpec option
                                ? option.longestName().substring(2)
                                : argument.paramLabel().toLowerCase(Locale.ROOT),
                        argument);
            }
        }
        return declared;
    }

    private static boolean isFlag(ArgSpec argument) {
        return argument.type() == boolean.class;
    }
}
