/** The answers that the terminal and the page both show. Their JSON is what {@code status --json} prints. Internal. */
package dev.muster.view.report;
