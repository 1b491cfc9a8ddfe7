import io.clickhousex.plugin.Interceptor;
import io.clickhousex.plugin.Outcome;
import io.clickhousex.plugin.Refusal;
import io.clickhousex.plugin.Request;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Does what the header X-Act says, and logs what it sees. */
public final class Scripted implements Interceptor {
    @Override
    public void intercept(Request request) throws Exception {
        String act = request.headers().getOrDefault("x-act", List.of("")).get(0);
        switch (act) {
            case "refuse" -> throw new Refusal("Not " + request.method() + ".");
            case "throw" -> throw new Exception("a-private-cause");
            case "use-our-library" -> Class.forName("com.google.common.base.Strings");
            case "forget" -> {
                return;
            }
            case "blank-database" -> request.connection().database("");
            case "lift-readonly" -> request.connection().setting("readonly", "0");
            case "setting" -> request.connection().setting("max_threads", "3");
            case "role" -> request.connection().roles("no_such_role");
            case "timeout" -> request.connection().timeout(Duration.ofSeconds(1));
            case "tamper" -> ((Map<?, ?>) request.arguments().get("parameters")).clear();
            default -> {}
        }
        request.headers().getOrDefault("x-host", List.of()).forEach(request.connection()::host);
        Outcome outcome = request.proceed();
        System.out.println("saw " + request.method() + " " + request.name() + " " + request.arguments() + " token="
                + request.headers().containsKey("authorization") + " error=" + outcome.isError() + " "
                + outcome.text());
        switch (act) {
            case "twice" -> request.proceed();
            case "late-change" -> request.connection().database("system");
            case "late-refusal" -> throw new Refusal("Withheld.");
            default -> {}
        }
    }
}
