package dev.muster.state.cluster;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A measured or stated value. Any number of its kinds may be present. */
@RecordBuilder
public record DeviceValue(
        @Nullable Boolean bool,
        @Nullable String text,
        @Nullable Double real,
        @Nullable Double realDenominator,
        @Nullable Long whole,
        @Nullable Long wholeDenominator,
        @Nullable String unit) {}
