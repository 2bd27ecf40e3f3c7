/** Compares the episodes of a replayed journal with those that really fired. */
package dev.muster.view.backtest;
