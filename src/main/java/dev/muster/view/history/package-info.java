/** Turns the changes of past rows into the events that {@code history} and {@code demo} list. Internal. */
package dev.muster.view.history;
