package dev.muster.input;

import org.jspecify.annotations.Nullable;

/**
 * One JSON object of a stream, or text in its place that is not one. Either {@code value} or {@code fault} is set.
 *
 * @param line where it starts, from 1
 * @param item its place among the chunks that start in that line, from 1
 * @param size in bytes, without indentation
 * @param unfinished whether the stream ends inside it
 */
public record JsonChunk(
        long line,
        long item,
        int size,
        @Nullable Fields value,
        @Nullable String fault,
        boolean unfinished) {}
