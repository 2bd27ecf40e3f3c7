/**
 * Renders the rows of {@code job-stats} and {@code runs}, and merges a mini-batch's changes into one record for each row.
 */
package dev.muster.rules.job.row;
