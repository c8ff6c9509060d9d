package io.cdckit.sinks.internal.writer;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Work on other threads. */
public final class Background {
    private Background() {}

    /** So many daemon threads, each started when it is first needed. */
    public static ExecutorService threads(String name, int count) {
        return Executors.newFixedThreadPool(
                count, new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build());
    }

    /** Waits for a result, and throws what its work threw. */
    public static <R, E extends Exception> R await(Future<R> result, Class<E> checked)
            throws E, InterruptedException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            Throwable failure = Throwables.getCausalChain(e).get(1);
            Throwables.throwIfUnchecked(failure);
            throw checked.cast(failure);
        }
    }
}
