/** The one reader of Muster's output, from a folder or Kafka, and the current rows that it yields. Internal. */
package dev.muster.view.read;
