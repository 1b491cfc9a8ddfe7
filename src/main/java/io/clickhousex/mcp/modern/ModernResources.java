package io.clickhousex.mcp.modern;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.MissingResource;
import io.clickhousex.core.UserException;
import io.clickhousex.mcp.CallExecutor;
import io.clickhousex.mcp.ListCursor;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Toolbox;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.feature.McpAsyncResource;
import io.modelcontextprotocol.modern.server.feature.McpAsyncResourceRepository;
import io.modelcontextprotocol.modern.server.feature.ResourceTemplatesPage;
import io.modelcontextprotocol.modern.server.feature.ResourcesPage;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/** The resources in the types of revision 2026-07-28. */
record ModernResources(Toolbox toolbox, CallExecutor calls) implements McpAsyncResourceRepository {
    @Override
    public Mono<ResourcesPage> list(McpRequestContext context, String cursor) {
        return ListCursor.onlyPage(
                cursor,
                ResourcesPage.of(toolbox.resources().stream()
                        .filter(resource -> !resource.isTemplate())
                        .map(resource -> McpSchema.Resource.builder(resource.uri(), resource.name())
                                .description(resource.description())
                                .mimeType(resource.mimeType())
                                .meta(SdkDefaults.meta(resource.meta()))
                                .build())
                        .toList()));
    }

    @Override
    public Mono<ResourceTemplatesPage> listTemplates(McpRequestContext context, String cursor) {
        return ListCursor.onlyPage(
                cursor,
                ResourceTemplatesPage.of(toolbox.resources().stream()
                        .filter(TextResource::isTemplate)
                        .map(resource -> McpSchema.ResourceTemplate.builder(resource.uri(), resource.name())
                                .description(resource.description())
                                .mimeType(resource.mimeType())
                                .meta(SdkDefaults.meta(resource.meta()))
                                .build())
                        .toList()));
    }

    @Override
    public Mono<McpAsyncResource> find(McpRequestContext context, String uri) {
        return Mono.just(McpAsyncResource.of((same, request) -> calls.run(
                TransportContexts.callIn(context.transportContext()),
                call -> McpAsyncResponse.result(read(uri, call)))));
    }

    private McpSchema.ReadResourceOutcome read(String uri, CallContext call) {
        try {
            Toolbox.Content content = toolbox.read(uri, call);
            return McpSchema.ReadResourceResult.builder(List.of(new McpSchema.TextResourceContents(
                            uri,
                            content.resource().mimeType(),
                            content.text(),
                            SdkDefaults.meta(content.resource().meta()))))
                    .build();
        } catch (MissingResource missing) {
            throw McpException.invalidParams(missing.getMessage(), Map.of("uri", uri));
        } catch (UserException failure) {
            throw new McpException(ErrorCodes.INTERNAL_ERROR, failure.messageFor(call.requester()));
        }
    }
}
