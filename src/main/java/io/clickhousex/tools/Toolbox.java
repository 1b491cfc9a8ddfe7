package io.clickhousex.tools;

import static java.util.stream.Collectors.joining;

import io.clickhousex.core.CallContext;
import io.clickhousex.core.Failure;
import io.clickhousex.core.Requester;
import io.clickhousex.intercept.Plugins;
import io.clickhousex.intercept.Task;
import io.clickhousex.results.Clip;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that a server offers, and the one way in for every transport. */
public record Toolbox(
        String instructions,
        List<Tool> tools,
        List<Resource> resources,
        List<Prompt> prompts,
        Optional<Plugins> plugins) {
    public Toolbox(String instructions, List<Tool> tools, List<Resource> resources, List<Prompt> prompts) {
        this(instructions, tools, resources, prompts, Optional.empty());
    }

    public Toolbox(String instructions, List<Tool> tools, List<Resource> resources) {
        this(instructions, tools, resources, List.of());
    }

    public record Content(String mimeType, String text) {}

    public Toolbox with(Optional<Plugins> loaded) {
        return new Toolbox(instructions, tools, resources, prompts, loaded);
    }

    /** A transport asks this before it answers a request. */
    public Optional<String> objection(String method, Requester requester) {
        return plugins.isEmpty() ? Optional.empty() : plugins.get().objection(method, requester);
    }

    public Optional<Tool> find(String name) {
        return tools.stream().filter(tool -> tool.name().equals(name)).findFirst();
    }

    public String unknownTool(String name) {
        return "Unknown tool '" + Clip.middle(name, 60) + "'. Use one of: "
                + tools.stream().map(Tool::name).collect(joining(", ")) + ".";
    }

    /** What the caller can mend is a result. Any other exception is a bug, and becomes a protocol error. */
    public Reply call(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        return call.requester().remote()
                ? Audit.record(tool.name(), call, () -> intercepted(tool, arguments, call), Reply::isError)
                : intercepted(tool, arguments, call);
    }

    private Reply intercepted(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        if (plugins.isEmpty()) {
            return reply(tool, arguments, call);
        }
        Task<Reply> task = new Task<>(
                "tools/call",
                tool.name(),
                arguments,
                routed -> reply(tool, arguments, routed),
                reply -> String.join("\n", reply.texts()),
                Reply::isError);
        try {
            return tool.effect() == Tool.Effect.WRITES || tool.effect() == Tool.Effect.READS_OR_WRITES
                    ? plugins.get().aroundWrite(task, call)
                    : plugins.get().around(task, call);
        } catch (Failure stopped) {
            return Reply.error(stopped.getMessage());
        }
    }

    private static Reply reply(Tool tool, Map<String, ? extends @Nullable Object> arguments, CallContext call) {
        try {
            if (tool.effect() == Tool.Effect.WRITES) {
                call.requester().checkMayWrite();
            }
            Reply reply = tool.handler().call(new Arguments(tool.arguments(), arguments), call);
            return HostLimitFitter.fit(
                    call.trail()
                            .warning()
                            .map(note -> reply.withNote(note, tool))
                            .orElse(reply),
                    call.hostLimit());
        } catch (Failure failure) {
            return Reply.error(
                    call.trail().warning().map(failure::after).orElse(failure).messageFor(call.requester()));
        }
    }

    /** Throws {@link MissingResource}, or another {@link Failure} for a resource that exists but cannot be read. */
    public Content read(String uri, CallContext call) {
        return call.requester().remote()
                ? Audit.record("resources/read", call, () -> intercepted(uri, call), content -> false)
                : intercepted(uri, call);
    }

    private Content intercepted(String uri, CallContext call) {
        return plugins.isEmpty()
                ? content(uri, call)
                : plugins.get()
                        .around(new Task<>("resources/read", uri, routed -> content(uri, routed), Content::text), call);
    }

    private Content content(String uri, CallContext call) {
        for (Resource resource : resources) {
            Optional<String> id = resource.match(uri);
            if (id.isPresent()) {
                return new Content(resource.mimeType(), resource.reader().read(id.get(), call));
            }
        }
        throw new MissingResource("No such resource. List them with resources/list.");
    }
}
