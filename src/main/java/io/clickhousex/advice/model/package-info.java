/** A query as typed values: its relations and expressions. Nothing here talks to a server. */
@NullMarked
package io.clickhousex.advice.model;

import org.jspecify.annotations.NullMarked;
