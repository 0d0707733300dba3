import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

/** Many threads that each sleep a few times, as a server's do while they wait for others. */
public class Sleepers {
    public static void main(String[] args) {
        LongAdder naps = new LongAdder();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 200_000; i++) {
                pool.submit(() -> {
                    for (int nap = 0; nap < 5; nap++, naps.increment()) Thread.sleep(10);
                    return null;
                });
            }
        }
        System.out.println(naps);
    }
}
