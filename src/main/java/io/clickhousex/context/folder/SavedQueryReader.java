package io.clickhousex.context.folder;

import static java.util.stream.Collectors.joining;

import io.clickhousex.advice.NoteText;
import io.clickhousex.context.search.TopicPassage;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.TableReferences;
import io.clickhousex.sql.bind.ParameterBinder;
import io.clickhousex.sql.bind.SizeLimit;
import io.clickhousex.sql.lex.Lexer;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.sql.lex.TableName;
import io.clickhousex.sql.lex.TokenKind;
import io.clickhousex.sql.lex.Tokens;
import io.clickhousex.sql.lex.TypedPlaceholder;
import io.clickhousex.sql.rules.OneStatementRule;
import io.clickhousex.sql.rules.ReadKindRule;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a saved query of a file or a view. What it cannot use gets one warning. */
public record SavedQueryReader(boolean allowsFreeSql, Consumer<String> warn) {
    private static final int FILE_DESCRIPTION_CHARS = 1_000;
    private static final int VIEW_DESCRIPTION_CHARS = 300;
    private static final Pattern TOOL_NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");
    private static final Pattern COMMENT_MARKS =
            Pattern.compile("(?m)^\\h*(?:-{2,}|/{2,}|#!?|/\\*+|\\*+(?!/))|\\*+/\\h*$");
    private static final Pattern PARAM = Pattern.compile(
            "(?s)@param\\s+\\{?(\\w*)\\}?\\s*[:–—-]?\\s*(.*?)\\s*(?:\\((?i:default)\\s*[:=\\s]\\s*('.*'|(?:[^()]|\\([^()]*\\))*?)\\s*\\)\\.?\\s*(.*))?");
    private static final Pattern LINE_NUMBER = Pattern.compile(" at line (\\d{1,9}), column ");
    private static final Pattern QUOTED_EXCERPT = Pattern.compile("(?s)\"(.{1,40}?)(?:…|\"|\n)");

    /** A fault, and where in the text it is. */
    private static final class LocatedFault extends UserException {
        private final int offset;

        LocatedFault(int offset, String message) {
            super(message);
            this.offset = offset;
        }
    }

    public Optional<SavedQuery> ofFile(String name, String text, SourceLine file) {
        Lexer lexer = new Lexer(text);
        int start = 0;

        try {
            start = lexer.next() ? lexer.start() : 0;

            ReadKindRule.checkOpening(text);
            ReadKindRule.check(Tokens.of(OneStatementRule.apply(text), Map.of()));
            return Optional.of(
                    query(name, text.substring(0, start), text, FILE_DESCRIPTION_CHARS, file.atOffset(text, start)));
        } catch (UserException fault) {
            warn.accept(placeOf(fault, text, start, file).say("This query is skipped. " + fault.getMessage()));
            return Optional.empty();
        }
    }

    /** The lexer's messages give a line, or quote the text at which it stopped. */
    private static SourceLine placeOf(UserException fault, String text, int start, SourceLine file) {
        if (fault instanceof LocatedFault located) {
            return file.atOffset(text, located.offset);
        }
        Matcher line = LINE_NUMBER.matcher(fault.getMessage());
        Matcher excerpt = QUOTED_EXCERPT.matcher(fault.getMessage());
        return line.find()
                ? file.at(Integer.parseInt(line.group(1)))
                : file.atOffset(text, Math.max(start, excerpt.find() ? text.indexOf(excerpt.group(1), start) : 0));
    }

    /** Empty for a view without parameters. */
    public Optional<SavedQuery> ofView(TableName view, String comment, String select) {
        SourceLine source = new SourceLine("View " + view, 0);
        try {
            SavedQuery inner = query(view.name(), comment, select, VIEW_DESCRIPTION_CHARS, source);
            String arguments = inner.parameters().stream()
                    .map(parameter -> SqlQuoting.identifier(parameter.name()) + " = " + argument(parameter))
                    .collect(joining(", "));
            return arguments.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new SavedQuery(
                            inner.name(),
                            inner.description(),
                            "SELECT * FROM " + view + "(" + arguments + ")",
                            inner.parameters(),
                            inner.passage(),
                            source));
        } catch (UserException fault) {
            warn.accept(source.say("This view is skipped. " + fault.getMessage()));
            return Optional.empty();
        }
    }

    /** A view takes the name for an Identifier as a string. */
    private static String argument(QueryParameter parameter) {
        return parameter.isIdentifier() ? "{" + parameter.name() + ":String}" : parameter.placeholder();
    }

    private SavedQuery query(String name, String header, String sql, int maxChars, SourceLine source) {
        if (!TOOL_NAME.matcher(name).matches()) {
            throw new LocatedFault(0, "A tool's name is up to 64 ASCII letters, digits, _ and -. Rename it.");
        }
        Map<String, QueryParameter> parameters = placeholders(sql);
        List<String> paragraphs =
                List.of(COMMENT_MARKS.matcher(header).replaceAll("").split("(?=@param\\b)", -1));
        StringBuilder description = new StringBuilder();
        int offset = -1;
        for (String paragraph : paragraphs) {
            // An empty line ends the help of a parameter.
            String[] parts = paragraph.split("\n\\h*\n", 2);
            Matcher param = PARAM.matcher(oneLine(parts[0]));
            if (!param.matches()) {
                description.append(paragraph);
                continue;
            }
            description.append(' ').append(parts.length > 1 ? parts[1] : "");
            offset = header.indexOf("@param", offset + 1);
            QueryParameter bare = parameters.get(param.group(1));
            if (bare == null) {
                warn.accept((source.line() == 0 ? source : source.atOffset(header, offset))
                        .say("@param " + param.group(1) + " names no {name:Type} of the query."));
            } else {
                String help = (param.group(2) + " " + Objects.requireNonNullElse(param.group(4), "")).strip();
                parameters.put(
                        bare.name(),
                        withUsableDefault(
                                new QueryParameter(
                                        bare.placeholder(),
                                        NoteText.brief(help, 200),
                                        Optional.ofNullable(param.group(3))),
                                offset));
            }
        }
        String text = NoteText.brief(oneLine(description.toString()), maxChars);
        String details =
                parameters.values().stream().map(SavedQueryReader::signature).collect(joining());
        String tables = TableReferences.in(Tokens.of(sql, Map.of())).tables().toString();
        return new SavedQuery(
                name,
                text,
                sql,
                List.copyOf(parameters.values()),
                TopicPassage.of(name, (text + details).strip(), tables),
                source);
    }

    private Map<String, QueryParameter> placeholders(String sql) {
        Tokens tokens = Tokens.of(sql, Map.of());
        BitSet namers = allowsFreeSql ? new BitSet() : TableChoices.in(tokens);
        Map<String, QueryParameter> parameters = new LinkedHashMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.kind(i) == TokenKind.LITERAL_PLACEHOLDER) {
                throw new LocatedFault(tokens.start(i), "Write " + tokens.text(i) + " as {name:Type}.");
            }
            if (namers.get(i)) {
                throw new LocatedFault(
                        tokens.start(i),
                        tokens.text(i) + " would let a caller choose what to read, which free_sql=false refuses.");
            }
            if (tokens.kind(i) == TokenKind.TYPED_PLACEHOLDER) {
                parameters.putIfAbsent(
                        TypedPlaceholder.of(tokens.text(i)).name(),
                        new QueryParameter(tokens.text(i), "", Optional.empty()));
            }
        }
        return parameters;
    }

    private static QueryParameter withUsableDefault(QueryParameter parameter, int offset) {
        try {
            if (parameter.fallback().isPresent()) {
                new ParameterBinder(
                                Collections.singletonMap(parameter.name(), parameter.defaultValue()), SizeLimit.READ)
                        .typed(parameter.placeholder(), false);
            }
            return parameter;
        } catch (UserException misfit) {
            throw new LocatedFault(offset, "Its default is unusable. " + misfit.getMessage());
        }
    }

    private static String signature(QueryParameter parameter) {
        return "\n" + parameter.name() + " " + parameter.typeText()
                + parameter.fallback().map(text -> " = " + text).orElse("")
                + (parameter.help().isEmpty() ? "" : ": " + parameter.help());
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\h\\v]+", " ").strip();
    }
}
