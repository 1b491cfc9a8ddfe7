package io.clickhousex.tools.api;

import static java.util.stream.Collectors.joining;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.MessageVocabulary;
import io.clickhousex.core.MissingResource;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.intercept.InterceptedCall;
import io.clickhousex.intercept.PluginChain;
import io.clickhousex.results.MiddleTruncation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a server offers, and the one way in for every transport. */
public record Toolbox(
        String instructions,
        List<Tool> tools,
        List<TextResource> resources,
        List<FixedPrompt> prompts,
        MessageVocabulary vocabulary,
        Optional<PluginChain> plugins,
        Optional<ChangingTools> changing) {

    public Toolbox(
            String instructions,
            List<Tool> tools,
            List<TextResource> resources,
            List<FixedPrompt> prompts,
            MessageVocabulary vocabulary,
            Optional<PluginChain> plugins) {
        this(instructions, tools, resources, prompts, vocabulary, plugins, Optional.empty());
    }

    public static Toolbox of(String instructions, List<ToolProvider> providers) {
        List<Tool> tools = new ArrayList<>();
        List<TextResource> resources = new ArrayList<>();
        for (ToolProvider provider : providers) {
            tools.addAll(provider.tools());
            resources.addAll(provider.resources());
        }
        return new Toolbox(
                instructions,
                List.copyOf(tools),
                List.copyOf(resources),
                List.of(),
                MessageVocabulary.OURS,
                Optional.empty());
    }

    public record Content(TextResource resource, String text) {}

    public Toolbox with(Optional<PluginChain> loaded) {
        return new Toolbox(instructions, tools, resources, prompts, vocabulary, loaded, changing);
    }

    /** The toolbox as one request finds it. */
    public Toolbox asOf(String method, CallContext call) {
        if (changing.isEmpty()) {
            return this;
        }
        List<Tool> now = changing.get().tools(method.startsWith("tools/") ? Optional.of(call) : Optional.empty());
        return new Toolbox(changing.get().instructions(), now, resources, prompts, vocabulary, plugins, changing);
    }

    /** A transport asks this before it answers a request. */
    public Optional<String> objection(String method, Requester requester) {
        return plugins.isEmpty() ? Optional.empty() : plugins.get().objection(method, requester);
    }

    public Optional<Tool> find(String name) {
        return tools.stream().filter(tool -> tool.name().equals(name)).findFirst();
    }

    public String unknownTool(String name) {
        return "Unknown tool '" + MiddleTruncation.middle(name, 60) + "'. Use one of: "
                + tools.stream().map(Tool::name).collect(joining(", ")) + ".";
    }

    /** What the caller can mend is a result. Any other exception is a bug, and becomes a protocol error. */
    public ToolReply call(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        return call.requester().remote()
                ? AuditLog.record(tool.name(), call, () -> intercepted(tool, arguments, call), ToolReply::isError)
                : intercepted(tool, arguments, call);
    }

    private ToolReply intercepted(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        if (plugins.isEmpty()) {
            return reply(tool, arguments, call);
        }
        InterceptedCall<ToolReply> task = new InterceptedCall<>(
                "tools/call",
                tool.name(),
                arguments,
                routed -> reply(tool, arguments, routed),
                reply -> String.join("\n", reply.texts()),
                ToolReply::isError);
        try {
            return tool.effect() == Tool.Effect.WRITES || tool.effect() == Tool.Effect.READS_OR_WRITES
                    ? plugins.get().aroundWrite(task, call)
                    : plugins.get().around(task, call);
        } catch (UserException stopped) {
            return ToolReply.error(stopped.getMessage());
        }
    }

    private ToolReply reply(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        try {
            if (tool.effect() == Tool.Effect.WRITES) {
                call.requester().checkMayWrite();
            }
            ToolReply reply = tool.handler().call(new CallArguments(tool.arguments(), arguments), call);
            ToolReply noted = call.audit()
                    .warning()
                    .map(note -> reply.withNote(note, tool))
                    .orElse(reply);
            return noted.fittedTo(call.hostLimit()).withMeta(reply.meta());
        } catch (UserException failure) {
            return ToolReply.error(call.audit()
                    .warning()
                    .map(failure::after)
                    .orElse(failure)
                    .messageFor(call.requester(), vocabulary));
        }
    }

    /** Throws {@link MissingResource}, or another {@link UserException} for a resource that exists but cannot be read. */
    public Content read(String uri, CallContext call) {
        return call.requester().remote()
                ? AuditLog.record("resources/read", call, () -> intercepted(uri, call), content -> false)
                : intercepted(uri, call);
    }

    private Content intercepted(String uri, CallContext call) {
        return plugins.isEmpty()
                ? content(uri, call)
                : plugins.get()
                        .around(
                                new InterceptedCall<>(
                                        "resources/read", uri, routed -> content(uri, routed), Content::text),
                                call);
    }

    private Content content(String uri, CallContext call) {
        for (TextResource resource : resources) {
            Optional<String> id = resource.match(uri);
            if (id.isPresent()) {
                return new Content(resource, resource.reader().read(id.get(), call));
            }
        }
        throw new MissingResource("No such resource. List them with resources/list.");
    }
}
