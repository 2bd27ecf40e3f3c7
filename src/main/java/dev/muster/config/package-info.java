/** Settings, read and checked before the job starts. Internal. */
package dev.muster.config;
