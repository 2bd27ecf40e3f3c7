package dev.muster.simulation;

/** A line of Muster's input, and the second in which it was written. */
record Line(int second, String text) {}
