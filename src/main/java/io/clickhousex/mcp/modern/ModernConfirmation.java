package io.clickhousex.mcp.modern;

import io.clickhousex.core.Confirmation;
import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.SdkDefaults;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.InputResponses;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Asks by ending the call with a question, which the host answers by calling again. The state that travels with it,
 * signed, is the question's digest and an id that can be spent once.
 */
record ModernConfirmation(McpRequestContext context, McpSchema.CallToolRequest request, Predicate<String> spend)
        implements Confirmation {
    private static final String KEY = "approval";

    static final class AnswerNeeded extends Pending {
        private final transient McpSchema.InputRequiredResult result;

        AnswerNeeded(McpSchema.InputRequiredResult result) {
            this.result = result;
        }

        McpSchema.InputRequiredResult result() {
            return result;
        }
    }

    @Override
    public Answer ask(String question, String figures) {
        if (!context.clientCapabilities().supportsElicitationForm()) {
            return Answer.CANNOT_ASK;
        }
        String digest = DigestUtils.sha256Hex(question);
        String state = request.requestState();
        McpSchema.ElicitResult given =
                InputResponses.get(request.inputResponses(), KEY, McpSchema.ElicitResult.class, SdkDefaults.MAPPER);
        if (given != null
                && state != null
                && state.startsWith(digest)
                && spend.test(state.substring(digest.length()))) {
            return ApprovalForm.answer(given.action() == McpSchema.ElicitResult.Action.ACCEPT, given.content());
        }
        throw new AnswerNeeded(McpSchema.InputRequiredResult.builder()
                .elicit(
                        KEY,
                        McpSchema.ElicitFormRequest.builder(question + figures, ApprovalForm.SCHEMA)
                                .build())
                .requestState(digest + UUID.randomUUID())
                .build());
    }
}
