package dev.muster.state.cluster;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A measurement or attribute value. More than one of the typed fields may be set. */
@RecordBuilder
public record DeviceValue(
        @Nullable Boolean bool,
        @Nullable String text,
        @Nullable Double real,
        @Nullable Double realDenominator,
        @Nullable Long whole,
        @Nullable Long wholeDenominator,
        @Nullable String unit) {}
