package io.clickhousex.advice.check;

import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import java.util.Optional;
import java.util.stream.Stream;

/** A check that judges each function call of a query on its own. */
public interface CallCheck extends Check {
    Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call);

    @Override
    default Stream<Note> inspect(CheckedQuery query) {
        return query.tree().calls().stream().flatMap(site -> {
            // A generated query may have thousands.
            query.call().requireTime();
            return inspect(query, site.select(), site.call()).stream();
        });
    }
}
