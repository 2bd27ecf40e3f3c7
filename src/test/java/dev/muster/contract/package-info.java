/** Holds the manual, the schemas and the output to what docs/compatibility.md promises. */
package dev.muster.contract;
