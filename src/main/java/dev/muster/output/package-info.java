/** Encodes rows as JSON records, and reads them back. */
package dev.muster.output;
