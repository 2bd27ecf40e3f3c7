package dev.muster.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Parses one JSON value of the input within the {@link Limits}, and builds only what a {@link Projection} keeps of it. */
final class TreeReader {
    static final String CUT_OFF = "it is cut off before its JSON ends";
    static final String TOO_DEEP = "its JSON is nested more than " + Limits.DEPTH + " levels deep";

    private static final JsonFactory PARSERS = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            // Interning a million distinct keys takes seconds.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.DEPTH)
                    .maxStringLength(Limits.STRING_CHARS)
                    .maxNameLength(Limits.KEY_BYTES)
                    .maxNumberLength(Limits.NUMBER_CHARS)
                    .build())
            .build();

    private final JsonParser parser;
    private int values;

    private TreeReader(JsonParser parser) {
        this.parser = parser;
    }

    /**
     * Gives a missing node for blank text.
     *
     * @throws BadInput without the parser's message, which quotes the input
     */
    static JsonNode read(byte[] text, int from, int length, Projection projection) {
        try (JsonParser parser = PARSERS.createParser(text, from, length)) {
            JsonToken first = parser.nextToken();
            JsonNode root =
                    first == null ? MissingNode.getInstance() : new TreeReader(parser).value(first, projection, 0);
            if (parser.nextToken() != null) {
                throw new BadInput(invalid(parser.currentTokenLocation()));
            }
            return root;
        } catch (StreamConstraintsException e) {
            throw new BadInput(limit(e.getOriginalMessage()));
        } catch (JsonEOFException e) {
            throw new BadInput(CUT_OFF);
        } catch (JsonProcessingException e) {
            throw new BadInput(
                    e.getOriginalMessage().startsWith("Invalid UTF-8")
                            ? "it is not UTF-8 text; save the file as UTF-8"
                            : invalid(e.getLocation()));
        } catch (IOException | NumberFormatException e) {
            throw new BadInput(invalid(null));
        }
    }

    private static String invalid(@Nullable JsonLocation at) {
        if (at == null) {
            return "not valid JSON";
        }
        return at.getLineNr() > 1
                ? "not valid JSON in line " + at.getLineNr() + " of the object"
                : "not valid JSON near column " + at.getColumnNr();
    }

    /** Names the limit that was exceeded. Jackson has one exception for all, so its message is matched. */
    private static String limit(String message) {
        if (message.startsWith("Document nesting")) {
            return TOO_DEEP;
        }
        if (message.startsWith("String")) {
            return "it holds a string of more than " + Limits.STRING_CHARS + " characters";
        }
        if (message.startsWith("Number")) {
            return "it holds a number of more than " + Limits.NUMBER_CHARS + " digits";
        }
        return message.startsWith("Name")
                ? "it holds a key of more than " + Limits.KEY_BYTES + " bytes"
                : "its keys overflow the parser's table";
    }

    private JsonNode value(JsonToken token, Projection projection, int keyLength) throws IOException {
        String text = token == JsonToken.VALUE_STRING ? parser.getText() : "";
        values += 1 + (keyLength + text.length()) / Limits.CHARS_PER_VALUE;
        if (values > Limits.VALUES) {
            throw new BadInput("it holds more than " + Limits.VALUES + " values");
        }
        return switch (token) {
            case START_OBJECT -> object(projection);
            case START_ARRAY -> array(projection);
            case VALUE_STRING -> TextNode.valueOf(text);
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? BigIntegerNode.valueOf(parser.getBigIntegerValue())
                        : LongNode.valueOf(parser.getLongValue());
            case VALUE_NUMBER_FLOAT -> decimal();
            case VALUE_TRUE -> BooleanNode.TRUE;
            case VALUE_FALSE -> BooleanNode.FALSE;
            default -> NullNode.getInstance();
        };
    }

    /** A decimal keeps the digits of a version such as 1.10, but only a double keeps the sign of zero. */
    private JsonNode decimal() throws IOException {
        BigDecimal number = parser.getDecimalValue();
        return number.signum() == 0
                ? DoubleNode.valueOf(Double.parseDouble(parser.getText()))
                : DecimalNode.valueOf(number);
    }

    private JsonNode object(Projection projection) throws IOException {
        Projection values = projection.everyField();
        if (values == null) {
            return namedFields(projection);
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            object.set(name, value(parser.nextToken(), values, name.length()));
        }
        return object;
    }

    private JsonNode namedFields(Projection projection) throws IOException {
        JsonNode[] slots = new JsonNode[projection.slots()];
        String skipped = null;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            JsonToken token = parser.nextToken();
            int slot = projection.slot(name);
            if (slot < 0) {
                parser.skipChildren();
                skipped = name;
            } else {
                slots[slot] = value(token, projection.part(slot), name.length());
            }
        }
        ObjectNode object = new ObjectNode(JsonNodeFactory.instance, new ProjectedFields(projection, slots));
        if (skipped != null && parser.getParsingContext().inRoot() && object.isEmpty()) {
            // Keeps one key, or a line of only skipped fields would look like Nomad's heartbeat, the empty object.
            return JsonNodeFactory.instance.objectNode().putNull(skipped);
        }
        return object;
    }

    private JsonNode array(Projection projection) throws IOException {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (JsonToken token = parser.nextToken(); token != JsonToken.END_ARRAY; token = parser.nextToken()) {
            array.add(value(token, projection, 0));
        }
        return array;
    }
}
