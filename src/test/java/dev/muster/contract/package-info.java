/** Holds the manual, the schemas and the output to the compatibility that docs/operations.md promises. */
package dev.muster.contract;
