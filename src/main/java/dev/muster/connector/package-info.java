/** Sources and sinks, one kind per subpackage. Internal. */
package dev.muster.connector;
