package io.clickhousex.clickhouse;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** What one login has lately learnt of the catalogue. A gateway owns it, so no other login can see it. */
public final class CatalogCache {
    static final Duration LIFE = Duration.ofSeconds(30);
    static final int MAX_CHARS = 1_000_000;
    private static final int ENTRY_CHARS = 200;

    private record Entry(Object value, long chars, long learnt) {}

    private final LongSupplier nanoClock;
    private final Map<List<String>, Entry> entries = new LinkedHashMap<>();
    private long chars;
    private long clearings;

    CatalogCache(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    /** The fact under the key, which is fetched and parsed unless it is known. Its text is the measure of its size. */
    public <T> T recall(List<String> key, Class<T> type, Supplier<String> fetch, Function<String, T> parse) {
        long clearingsBefore = clearings();
        return known(key).map(type::cast).orElseGet(() -> {
            String text = fetch.get();
            T value = parse.apply(text);
            keep(key, value, text.length(), clearingsBefore);
            return value;
        });
    }

    /** The same for a value that is worked out and not parsed. It must not change, and a key must keep to one type. */
    @SuppressWarnings("unchecked")
    public <T> T recall(List<String> key, Supplier<T> find) {
        long clearingsBefore = clearings();
        return (T) known(key).orElseGet(() -> {
            T value = find.get();
            keep(key, value, value.toString().length(), clearingsBefore);
            return value;
        });
    }

    public boolean knows(List<String> key) {
        return known(key).isPresent();
    }

    /** True once in the life of a fact, for what is not worth saying with every result. */
    public synchronized boolean isNews(List<String> key) {
        boolean news = known(key).isEmpty();
        if (news) {
            keep(key, true, 0, clearings);
        }
        return news;
    }

    synchronized void clear() {
        entries.clear();
        chars = 0;
        clearings++;
    }

    private synchronized long clearings() {
        return clearings;
    }

    private synchronized Optional<Object> known(List<String> key) {
        shed();
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    /** What was fetched while a write ran may predate it. */
    private synchronized void keep(List<String> key, Object value, int textChars, long clearingsBefore) {
        long size = key.stream().mapToLong(String::length).sum() + textChars + ENTRY_CHARS;
        if (clearingsBefore == clearings && size <= MAX_CHARS / 2 && !entries.containsKey(key)) {
            entries.put(key, new Entry(value, size, nanoClock.getAsLong()));
            chars += size;
            shed();
        }
    }

    private void shed() {
        for (Iterator<Entry> oldestFirst = entries.values().iterator(); oldestFirst.hasNext(); ) {
            Entry entry = oldestFirst.next();
            if (chars <= MAX_CHARS && nanoClock.getAsLong() - entry.learnt() < LIFE.toNanos()) {
                return;
            }
            chars -= entry.chars();
            oldestFirst.remove();
        }
    }
}
