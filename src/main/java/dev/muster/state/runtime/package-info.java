/** What the operator keeps for each key of any stage: its clock, buffered events and written rows. */
package dev.muster.state.runtime;
