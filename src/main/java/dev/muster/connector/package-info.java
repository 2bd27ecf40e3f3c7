/** The sources, and the sink for Alertmanager, one kind per subpackage. Internal. */
package dev.muster.connector;
