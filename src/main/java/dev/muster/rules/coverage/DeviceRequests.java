package dev.muster.rules.coverage;

import dev.muster.rules.node.DeviceText;
import dev.muster.state.cluster.Constraint;
import dev.muster.state.cluster.DeviceGroup;
import dev.muster.state.cluster.DeviceModel;
import dev.muster.state.cluster.Node;
import dev.muster.state.cluster.Requirement;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Matches a group's request for devices against a node's inventory. */
final class DeviceRequests {
    private static final Pattern QUANTITY =
            Pattern.compile("(-?\\d{1,18}(?:\\.\\d{1,18})?) ?([kKMGTPEm]?)(i?)(B|B/s|Hz|W)");
    private static final String PREFIXES = "KMGTPE";
    private static final String ATTRIBUTE = "${device.attr.";

    private DeviceRequests() {}

    /** How many devices fit the request. Nomad takes all that it asks for from one make. */
    static int matching(Requirement request, Node node) {
        return node.devices().stream()
                .filter(group -> named(request.name(), group.model()))
                .filter(group -> request.constraints().stream().allMatch(constraint -> holds(constraint, group)))
                .mapToInt(group -> group.instances().size())
                .max()
                .orElse(0);
    }

    /** A request names a type, a vendor and type, or those and a model. */
    private static boolean named(String name, DeviceModel model) {
        return name.equals(model.type())
                || name.equals(model.vendor() + "/" + model.type())
                || name.equals(DeviceText.group(model));
    }

    private static boolean holds(Constraint constraint, DeviceGroup group) {
        return Constraints.holds(
                constraint.operator(), resolve(constraint.attribute(), group), resolve(constraint.value(), group));
    }

    private static @Nullable String resolve(String operand, DeviceGroup group) {
        if (operand.startsWith(ATTRIBUTE) && operand.endsWith("}")) {
            String path = operand.substring(ATTRIBUTE.length(), operand.length() - 1);
            return group.attributes().stream()
                    .filter(entry -> DeviceText.path(entry).equals(path))
                    .map(entry -> inBaseUnit(DeviceText.attribute(entry.value())))
                    .findFirst()
                    .orElse(null);
        }
        return switch (operand) {
            case "${device.vendor}" -> group.model().vendor();
            case "${device.type}" -> group.model().type();
            case "${device.model}" -> group.model().name();
            case "${device.ids}" -> String.join(",", group.instances());
            default -> operand.startsWith("${") ? null : inBaseUnit(operand);
        };
    }

    /** Turns {@code 2 KiB} into {@code 2048}, so that quantities compare across units. Other text stays as it is. */
    private static String inBaseUnit(String text) {
        Matcher quantity = QUANTITY.matcher(text.strip());
        if (!quantity.matches()) {
            return text;
        }
        BigDecimal number = new BigDecimal(quantity.group(1));
        String prefix = quantity.group(2);
        if (prefix.equals("m")) {
            number = number.movePointLeft(3);
        } else if (!prefix.isEmpty()) {
            int power = PREFIXES.indexOf(prefix.toUpperCase(Locale.ROOT)) + 1;
            number = number.multiply(BigDecimal.valueOf(quantity.group(3).isEmpty() ? 1000 : 1024)
                    .pow(power));
        }
        return number.stripTrailingZeros().toPlainString();
    }
}
