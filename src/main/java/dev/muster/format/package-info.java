/** Reads the schedulers' formats, one per subpackage, and writes and reads Muster's output records. Internal. */
package dev.muster.format;
