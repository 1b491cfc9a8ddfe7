package io.clickhousex.context.stale;

import io.clickhousex.advice.NoteText;
import io.clickhousex.catalog.Catalog;
import io.clickhousex.catalog.CompactText;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.transport.ConnectionFailure;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.context.folder.ContextFolder;
import io.clickhousex.context.folder.ContextSection;
import io.clickhousex.context.folder.FilterRule;
import io.clickhousex.context.folder.ParameterisedViews;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.context.folder.SavedQueryReader;
import io.clickhousex.context.folder.SourceLine;
import io.clickhousex.context.folder.ViewArgumentRule;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.lex.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Holds one profile's saved queries, rules and names to its database, which the gateway reaches with the DSN's login. */
public record StaleKnowledge(Profile served, Gateway gateway, StaleReport report) {
    private static final int MESSAGE_CHARS = 400;

    /** The tools' names may stand in backticks. */
    public void examine(Optional<ContextFolder> folder, List<String> toolNames) {
        String profile = "Profile '" + gateway.profile().name() + "': ";
        List<SavedQuery> queries =
                new ArrayList<>(folder.map(ContextFolder::queries).orElse(List.of()));
        List<ContextSection> sections = folder.map(ContextFolder::sections).orElse(List.of());
        List<FilterRule> rules =
                sections.stream().flatMap(section -> section.rules().stream()).toList();
        try {
            SchemaNames schema = new SchemaNames(gateway);
            queries.addAll(views(profile));
            queries.forEach(this::plan);
            rules.forEach(rule -> plan(rule, schema));
            Set<String> ownWords = new HashSet<>(toolNames);
            queries.forEach(query -> ownWords.add(query.name()));
            queries.forEach(query -> query.parameters().forEach(parameter -> ownWords.add(parameter.name())));
            rules.forEach(rule -> Pattern.compile("'\\w+'")
                    .matcher(rule.condition())
                    .results()
                    .forEach(string -> ownWords.add(string.group())));
            sections.forEach(section -> new BacktickNames(schema, section, ownWords).examine(report::fault));
            folder.ifPresent(files -> remarkOnModels(files.dbtSections(), schema));
            report.remark(profile + "checked " + CompactText.count(sections.size(), "section") + ", "
                    + CompactText.count(rules.size(), "rule") + " and " + queries.size() + " saved "
                    + (queries.size() == 1 ? "query." : "queries."));
        } catch (UserException failure) {
            String line = profile + "its context could not be compared with the database. " + failure.getMessage();
            // Where callers bring the logins, the DSN need not have one.
            if (served.logsInAsCaller() && failure instanceof ConnectionFailure) {
                report.remark(line);
            } else {
                report.fault(line);
            }
        }
    }

    private List<SavedQuery> views(String profile) {
        if (gateway.profile().get(ProfileSettings.VIEW_TOOLS).isEmpty()) {
            return List.of();
        }
        try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
            List<SavedQuery> views =
                    ParameterisedViews.of(call, new SavedQueryReader(served.allowsFreeSql(), report::fault));
            if (views.isEmpty()) {
                report.remark(profile + "view_tools matches no parameterised view.");
            }
            return views;
        }
    }

    private void plan(FilterRule rule, SchemaNames schema) {
        List<TableName> tables = schema.tables(rule.table());
        if (tables.isEmpty()) {
            report.fault(rule.source().say("There is no table " + rule.table() + " for this rule."));
        }
        for (TableName table : tables) {
            new SavedQueryReader(true, warning -> report.fault(rule.source().say("This rule is not one condition.")))
                    .ofFile("rule", "SELECT 1 FROM " + table + " WHERE (" + rule.condition() + "\n)", rule.source())
                    .ifPresent(query -> plan(query, "rule", rule.source()));
        }
    }

    private void plan(SavedQuery query) {
        if (!served.allowsFreeSql()) {
            try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
                ViewArgumentRule.check(query, new Catalog(call));
            } catch (UserException refusal) {
                report.fault(query.source().say(refusal.getMessage()));
                return;
            }
        }
        plan(query, "query", query.source());
    }

    private void plan(SavedQuery query, String kind, SourceLine source) {
        new TrialPlanner(gateway).plan(query).ifPresent(fault -> {
            String cause = NoteText.brief(fault.message(), MESSAGE_CHARS);
            if (fault.isCertain()) {
                report.fault(source.say("This " + kind + " cannot be planned. " + cause));
            } else {
                report.remark(source.say("Not planned; give its parameters defaults. " + cause));
            }
        });
    }

    /** A manifest may hold models that are not built here, so they fail nothing. */
    private void remarkOnModels(List<ContextSection> models, SchemaNames schema) {
        List<ContextSection> absent = models.stream()
                .filter(model -> model.table()
                        .filter(table -> schema.tables(table).isEmpty())
                        .isPresent())
                .toList();
        if (!absent.isEmpty()) {
            report.remark(absent.get(0)
                    .source()
                    .say("Not in the database: "
                            + NoteText.some(absent.stream()
                                    .map(model -> model.passage().title())
                                    .toList()) + "."));
        }
    }
}
