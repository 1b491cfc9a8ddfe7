/** What a tool, a resource and a prompt are, and the toolbox that calls them. Nothing here knows the protocol. */
@NullMarked
package io.clickhousex.tools.api;

import org.jspecify.annotations.NullMarked;
