package io.clickhousex.tools;

import io.clickhousex.core.Failure;

/** Nothing is at the URI. The protocol has an error code of its own for this. */
public final class MissingResource extends Failure {
    MissingResource(String message) {
        super(message);
    }
}
