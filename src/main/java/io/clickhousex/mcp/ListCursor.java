package io.clickhousex.mcp;

import io.modelcontextprotocol.modern.McpException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Every list fits one page, so any cursor is made up. Some hosts send a blank one for none. */
public final class ListCursor {
    private ListCursor() {}

    public static Optional<String> problem(@Nullable Object cursor) {
        return cursor == null || cursor.toString().isBlank()
                ? Optional.empty()
                : Optional.of("Unknown cursor. Send none.");
    }

    public static <T> Mono<T> onlyPage(@Nullable String cursor, T page) {
        return problem(cursor)
                .map(text -> Mono.<T>error(McpException.invalidParams(text)))
                .orElse(Mono.just(page));
    }
}
