package io.clickhousex.http;

import io.clickhousex.core.Json;
import io.clickhousex.core.Requester;
import java.util.List;

/** Tells callers apart. Limits and cancellations belong to the name that this gives. */
interface Callers {
    /** Those who bring no OAuth token are one caller. */
    Callers BY_SUBJECT = requester -> requester
            .subject()
            .map(subject -> Json.write(List.of(subject.issuer(), subject.name())))
            .orElse("shared");

    String nameOf(Requester requester);
}
