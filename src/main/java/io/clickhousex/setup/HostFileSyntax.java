package io.clickhousex.setup;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.clickhousex.core.UserException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file format, edited as text so that comments and layout stay. */
sealed interface HostFileSyntax permits JsonSyntax, TomlSyntax {
    /** Text without content is an empty object. */
    ObjectNode parse(String text);

    /** Sets the value at these keys, of which all but the last exist. The caller checks the result. */
    String put(String text, List<String> keys, JsonNode value);

    static String lineEnd(String text) {
        Matcher first = Pattern.compile("\r\n|\n|\r").matcher(text);
        return first.find() ? first.group() : "\n";
    }

    /** The parser's own message quotes the text, which may be a secret. */
    static UserException malformed(String format, JsonProcessingException problem) {
        JsonLocation at = problem.getLocation();
        String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        boolean repeats = String.valueOf(problem.getOriginalMessage()).startsWith("Duplicate");
        return new UserException((repeats ? "It repeats a key" : "It is not " + format) + where + ". Mend that");
    }
}
