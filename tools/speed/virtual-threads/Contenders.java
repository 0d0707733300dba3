import java.util.concurrent.*;

/** Threads that want a few monitors, and at times yield while they hold one. JDK 21 pins them. */
public class Contenders {
    static final long[][] counters = new long[4][1];

    public static void main(String[] args) {
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1000; i++) {
                long[] counter = counters[i % counters.length];
                pool.submit(() -> {
                    for (int round = 0; round < 10_000; round++) {
                        synchronized (counter) {
                            if (++counter[0] % 100 == 0) Thread.yield();
                        }
                    }
                });
            }
        }
        System.out.println(java.util.Arrays.deepToString(counters));
    }
}
