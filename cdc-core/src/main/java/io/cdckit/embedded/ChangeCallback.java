package io.cdckit.embedded;

/**
 * Receives the records of an {@link EmbeddedCdc}, one at a time and in order. It is never
 * serialized, so it can use any object of the application.
 *
 * @param <T> the type of the records
 */
@FunctionalInterface
public interface ChangeCallback<T> {
    /**
     * Deals with a record, which counts as done once this returns. An exception stops the runner,
     * and the next start delivers the record again.
     */
    void accept(T record) throws Exception;
}
