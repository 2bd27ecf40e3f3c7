/** Why each rule does or does not fire, for {@code explain} and the page's job view. Internal. */
package dev.muster.view.explain;
