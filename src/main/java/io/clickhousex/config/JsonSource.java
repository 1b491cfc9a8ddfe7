package io.clickhousex.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.config.setting.RawValue;
import io.clickhousex.config.setting.ServerSettings;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads {@code config.json} with the streaming parser, which loads far faster than an {@code ObjectMapper}. */
final class JsonSource {
    private static final String SHAPE = "Write it as {\"profiles\": {\"<name>\": {\"dsn\": \"...\"}}}.";

    private final JsonParser json;
    private final String file;
    private final ConfigSource source = new ConfigSource();

    private JsonSource(JsonParser json, String file) {
        this.json = json;
        this.file = file;
    }

    static ConfigSource read(byte[] bytes, String file) {
        JsonFactoryBuilder factory = new JsonFactoryBuilder();
        for (JsonReadFeature liberty : Config.jsonLiberties()) {
            factory.enable(liberty);
        }
        try (JsonParser json = factory.build().createParser(bytes)) {
            return new JsonSource(json, file).readRoot();
        } catch (IOException e) {
            // Jackson's own message quotes the text, which may be a password.
            JsonLocation location = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
            throw new UserException("Invalid JSON" + (location == null ? "" : at(location))
                    + ". Check commas, brackets, straight quotes and doubled backslashes, and save it as UTF-8.");
        }
    }

    private ConfigSource readRoot() throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            throw new UserException("The file holds no JSON object. " + SHAPE);
        }
        boolean hasKnownKey = false;
        for (String key = nextKey(); key != null; key = nextKey()) {
            if (NameRules.fold(key).equals("profiles")) {
                hasKnownKey = true;
                readProfiles();
            } else if (NameRules.fold(key).equals("server")) {
                hasKnownKey = true;
                readServer();
            } else {
                source.doubt(
                        file, "unknown key '" + NameRules.shown(key) + "', ignored. The keys are profiles and server.");
                json.skipChildren();
            }
        }
        if (json.nextToken() != null) {
            throw new UserException("Text follows the closing brace" + at(json.currentTokenLocation()) + ". " + SHAPE);
        }
        if (!hasKnownKey && !source.warnings().isEmpty()) {
            throw new UserException("The file has no key \"profiles\". " + SHAPE);
        }
        return source;
    }

    private void readProfiles() throws IOException {
        if (!json.isExpectedStartObjectToken()) {
            throw new UserException("\"profiles\" is not an object" + at(json.currentTokenLocation()) + ". " + SHAPE);
        }
        for (String name = nextKey(); name != null; name = nextKey()) {
            String skipped = "profile '" + NameRules.shown(name) + "' is skipped, because ";
            if (!NameRules.isProfile(name)) {
                source.warn(file, skipped + "a name is letters and digits only.");
                json.skipChildren();
            } else if (!json.isExpectedStartObjectToken()) {
                source.warn(file, skipped + "it is not an object. " + SHAPE);
                json.skipChildren();
            } else {
                readFields(NameRules.fold(name));
            }
        }
    }

    private void readFields(String profile) throws IOException {
        if (source.profiles().containsKey(profile)) {
            source.warn(file, "profile '" + profile + "' is given twice; merging its fields.");
        }
        source.profile(profile);
        readSettings(
                ProfileSettings.ALL,
                "profile '" + profile + "'",
                (setting, value) -> source.put(profile, setting, value));
    }

    private void readServer() throws IOException {
        if (!json.isExpectedStartObjectToken()) {
            throw new UserException("\"server\" is not an object" + at(json.currentTokenLocation())
                    + ". Write it as {\"server\": {\"toolsets\": \"all\"}}.");
        }
        readSettings(ServerSettings.ALL, "the server", source::putServer);
    }

    private void readSettings(List<Setting<?>> known, String scope, BiConsumer<Setting<?>, RawValue> put)
            throws IOException {
        boolean isServer = known.equals(ServerSettings.ALL);
        for (String key = nextKey(); key != null; key = nextKey()) {
            Optional<Setting<?>> setting = isServer ? ServerSettings.find(key) : Setting.find(known, key);
            if (setting.isEmpty()) {
                String unknown =
                        "unknown field '" + NameRules.shown(key) + "' of " + scope + ", ignored. " + hint(known, key);
                if (isServer || ServerSettings.find(key).isPresent() || NameRules.resemblesCredentials(key)) {
                    source.doubt(file, unknown);
                } else {
                    source.warn(file, unknown);
                }
            } else if (json.isExpectedStartArrayToken() && setting.get().type().isList()) {
                put.accept(setting.get(), new RawValue(readList(), file));
            } else if (json.isExpectedStartObjectToken() && setting.get().equals(ProfileSettings.ROLE_MAP)) {
                put.accept(setting.get(), new RawValue(readObject(), file));
            } else if (json.currentToken().isStructStart()) {
                put.accept(setting.get(), new RawValue(Optional.empty(), file));
            } else if (!json.hasToken(JsonToken.VALUE_NULL) && !json.getText().isBlank()) {
                put.accept(setting.get(), new RawValue(json.getText().strip(), file));
            }
            json.skipChildren();
        }
    }

    private static String hint(List<Setting<?>> known, String key) {
        if (Setting.find(ServerSettings.ALL, key).isPresent()) {
            return "It belongs in the \"server\" object.";
        }
        return Setting.find(ProfileSettings.ALL, key).isPresent()
                ? "It belongs in a profile."
                : "The nearest is " + NameRules.nearest(known, key).key() + ".";
    }

    /** As plain JSON, whatever liberties the file takes. */
    private String readObject() throws IOException {
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = new JsonFactory().createGenerator(text)) {
            copy.copyCurrentStructure(json);
        }
        return text.toString();
    }

    /** As comma-separated text, or nothing for an array that nests. */
    private Optional<String> readList() throws IOException {
        StringJoiner items = new StringJoiner(",");
        boolean flat = true;
        while (json.nextToken() != JsonToken.END_ARRAY) {
            flat &= json.currentToken().isScalarValue();
            items.add(json.getText());
            json.skipChildren();
        }
        return flat ? Optional.of(items.toString()) : Optional.empty();
    }

    /** Moves to the next key's value. Null at the end of the object. */
    private @Nullable String nextKey() throws IOException {
        String key = json.nextFieldName();
        if (key != null) {
            json.nextToken();
        }
        return key;
    }

    private static String at(JsonLocation location) {
        return " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }
}
