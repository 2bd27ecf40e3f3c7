/** Reports as text for a terminal. Internal. */
package dev.muster.view.terminal;
