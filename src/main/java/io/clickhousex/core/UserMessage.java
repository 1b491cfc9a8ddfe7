package io.clickhousex.core;

/** A message that names settings or mends. A vocabulary gives only those, so the text around them never changes. */
@FunctionalInterface
public interface UserMessage {
    String in(MessageVocabulary words);
}
