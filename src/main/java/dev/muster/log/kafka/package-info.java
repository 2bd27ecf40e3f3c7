/** What the writer and the readers of output topics share. */
package dev.muster.log.kafka;
