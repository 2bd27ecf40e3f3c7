/** Cuts input into JSON objects and reads their fields, whatever the scheduler. */
package dev.muster.input;
