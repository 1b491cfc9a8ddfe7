package io.clickhousex.mcp.modern;

import io.clickhousex.mcp.ListCursor;
import io.clickhousex.tools.api.FixedPrompt;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpAsyncPrompt;
import io.modelcontextprotocol.modern.server.feature.McpAsyncPromptRepository;
import io.modelcontextprotocol.modern.server.feature.PromptsPage;
import java.util.List;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The prompts in the types of revision 2026-07-28. */
record ModernPrompts(List<FixedPrompt> prompts) implements McpAsyncPromptRepository {
    @Override
    public Mono<PromptsPage> list(McpRequestContext context, String cursor) {
        return ListCursor.onlyPage(
                cursor,
                PromptsPage.of(prompts.stream().map(ModernPrompts::define).toList()));
    }

    @Override
    public Mono<McpAsyncPrompt> find(McpRequestContext context, String name) {
        return Flux.fromIterable(prompts)
                .filter(prompt -> prompt.name().equals(name))
                .next()
                .map(prompt -> McpAsyncPrompt.of(
                        define(prompt), (same, request) -> Mono.just(McpAsyncResponse.result(message(prompt)))));
    }

    private static McpSchema.Prompt define(FixedPrompt prompt) {
        return McpSchema.Prompt.builder(prompt.name())
                .description(prompt.description())
                .build();
    }

    private static McpSchema.GetPromptOutcome message(FixedPrompt prompt) {
        McpSchema.Content text = McpSchema.TextContent.builder(prompt.text()).build();
        return McpSchema.GetPromptResult.builder(List.of(new McpSchema.PromptMessage(McpSchema.Role.USER, text)))
                .build();
    }
}
