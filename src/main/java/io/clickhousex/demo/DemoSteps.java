package io.clickhousex.demo;

import static java.util.stream.Collectors.joining;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import io.clickhousex.embedded.JavaCommand;
import io.clickhousex.mcp.DemoClient;
import io.clickhousex.mcp.DemoClient.Reply;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The steps of the demo. Each shows the server's real reply, then checks it. */
public record DemoSteps(DemoClient client, SampleDatabase sample, PrintStream out) {
    private static final String REVENUE = """
            SELECT kind, count() AS orders, sum(amount) AS revenue
            FROM shop.orders FINAL JOIN shop.products USING product_id
            WHERE status = 'paid' GROUP BY kind ORDER BY revenue DESC""";
    private static final String CARELESS = "SELECT sum(amount) AS revenue FROM shop.orders WHERE status = 'paid'";
    private static final String UNMATCHED = """
            SELECT count() AS lapsed FROM shop.customers AS c
            %s JOIN shop.orders AS o FINAL
              ON o.customer_id = c.customer_id AND o.status = 'paid' AND o.ordered_at >= '2025-06-23'""";
    private static final String ONE_ORDER = "SELECT amount FROM shop.orders WHERE order_id = 4242";
    private static final String WRITE = "DROP TABLE shop.orders";

    void run() {
        tools();
        schema();
        warning("3. Ask a question carelessly", CARELESS, "without FINAL");
        query("4. Ask it properly", REVENUE);
        warning(
                "5. Ask as in another database",
                UNMATCHED.formatted("LEFT") + "\nWHERE o.order_id IS NULL",
                "LEFT ANTI JOIN");
        query("6. Follow the note", UNMATCHED.formatted("LEFT ANTI"));
        plan();
        refusedWrite();
        teamContext();
        out.println(
                "Every reply was as expected. To try this data in an MCP host, launch the server with: demo --serve");
    }

    private void tools() {
        List<String> names = client.toolNames();
        show("1. List the tools", "tools/list", String.join(", ", names));
        expect(names.containsAll(List.of("list_profiles", "run_query", "analyze_query")), "the three read tools");
        expect(names.containsAll(List.of("describe_schema", "server_status", "export_query")), "every tool set");
        expect(!names.contains("run_command"), "no write tool");
    }

    private void schema() {
        Reply reply = client.call("describe_schema", Map.of());
        List<?> tables = reply.fields().get("tables") instanceof List<?> lines ? lines : List.of(reply.text());
        String shown = tables.stream().map(Object::toString).collect(joining("\n"));
        show("2. Find the tables", "describe_schema", shown);
        String stored = sample.ask("SHOW FULL TABLES FROM shop").replace('\t', ' ');
        expect(stored.lines().allMatch(shown::contains), "each table with its engine");
    }

    private void warning(String title, String sql, String mend) {
        Reply reply = client.call("run_query", Map.of("sql", sql));
        List<?> notes = reply.fields().get("notes") instanceof List<?> given ? given : List.of();
        String shown = notes.stream().map(note -> "Note: " + note).collect(joining("\n"));
        show(title, "run_query: " + sql, reply.field("data") + shown);
        expect(shown.contains(mend), "a note that says " + mend);
    }

    private void query(String title, String sql) {
        String csv = call(title, "run_query", Map.of("sql", sql), "data").field("data");
        // No value here holds a quote or a line end, so only the separators differ between the two formats.
        List<String> direct = sample.ask(sql + " FORMAT TSVWithNames")
                .replace('\t', ',')
                .lines()
                .toList();
        expect(csv.replace("\"", "").lines().toList().equals(direct), "the rows that ClickHouse itself gives");
    }

    private void plan() {
        Map<String, ?> arguments = Map.of("sql", ONE_ORDER, "types", List.of("plan"));
        String plan = call("7. Read a plan", "analyze_query", arguments, "plan").field("plan");
        expect(plan.contains("PrimaryKey") && plan.contains("order_id"), "a plan that uses the primary key");
    }

    private void refusedWrite() {
        Reply reply = call("8. Try a write", "run_query", Map.of("sql", WRITE), "data");
        expect(reply.isError() && reply.text().contains("read-only"), "a refusal of the write");
        expect(sample.ask("EXISTS shop.orders").equals("1\n"), "a refusal that leaves the table");
    }

    private void teamContext() {
        Reply found = client.call("get_context", Map.of("topic", "takings"));
        String section = found.fields().get("sections") instanceof List<?> sections
                ? sections.get(0).toString()
                : found.text();
        show("9. Look up one of the team's terms", "get_context: takings", section);
        expect(section.startsWith("Revenue"), "the definition of revenue");
        warning(
                "10. Forget the team's rule",
                "SELECT sum(amount) AS revenue FROM shop.orders FINAL",
                "status = 'paid'");
        String csv =
                client.call("revenue_by_country", Map.of("month", "2025-03-01")).field("data");
        show("11. Run a saved query", "revenue_by_country: month = 2025-03-01", csv);
        expect(csv.lines().count() == 4, "three countries");
    }

    private Reply call(String title, String tool, Map<String, ?> arguments, String shownField) {
        Reply reply = client.call(tool, arguments);
        String shown = reply.isError() ? "Error: " + reply.text() : reply.field(shownField);
        show(title, tool + ": " + arguments.get("sql"), shown);
        return reply;
    }

    private void show(String title, String request, String reply) {
        out.println(title);
        request.lines().forEach(line -> out.println("   > " + line));
        reply.lines().forEach(line -> out.println("     " + line));
        out.println();
    }

    private static void expect(boolean met, String expectation) {
        if (!met) {
            throw new UserException(
                    "The demo expected " + expectation + " in the last reply. Please report this as a bug.");
        }
    }

    /** Launches this JAR as a host would and shows its replies.  Throws if one is not as expected. */
    public static void walk(Environment env, SampleDatabase sample, PrintStream out) {
        try (DemoClient client = launch(env, sample)) {
            new DemoSteps(client, sample, out).run();
        }
    }

    private static DemoClient launch(Environment env, SampleDatabase sample) {
        Map<String, String> variables = new HashMap<>(env.variables());
        // Java needs the locale to open a JAR whose path is not ASCII. The user's own profiles stay out.
        variables.keySet().removeIf(name -> !name.matches("LANG|LC_.*"));
        variables.putAll(sample.serverVariables(sample.emptyHome()));
        return DemoClient.launch(JavaCommand.ofThisJar(), variables, System.err::println);
    }
}
