/** The layout of an output folder, which its writer and its readers share. */
package dev.muster.log.folder;
