package io.clickhousex.mcp.classic;

import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Confirmation;
import io.clickhousex.mcp.ApprovalForm;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import reactor.core.publisher.Flux;

/** Asks by a request to the host, and waits for its answer. */
record ClassicConfirmation(McpAsyncServerExchange exchange, Cancellation cancellation) implements Confirmation {
    private static final Duration POLL = Duration.ofMillis(50);

    @Override
    public Answer ask(String question, String figures) {
        if (!showsForms(exchange.getClientCapabilities())) {
            return Answer.CANNOT_ASK;
        }
        return exchange.createElicitation(McpSchema.ElicitFormRequest.builder(question + figures, ApprovalForm.SCHEMA)
                        .build())
                .map(result ->
                        ApprovalForm.answer(result.action() == McpSchema.ElicitResult.Action.ACCEPT, result.content()))
                .onErrorReturn(TimeoutException.class, Answer.DECLINED)
                .onErrorReturn(Answer.CANNOT_ASK)
                .takeUntilOther(Flux.interval(POLL).filter(tick -> cancellation.isCancelled()))
                .blockOptional()
                .orElse(Answer.DECLINED);
    }

    /** An empty capability means forms, as it did before there were other modes. */
    private static boolean showsForms(McpSchema.ClientCapabilities host) {
        return host != null
                && host.elicitation() != null
                && (host.elicitation().form() != null || host.elicitation().url() == null);
    }
}
