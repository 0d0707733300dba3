import java.util.concurrent.*;

/** A million threads, or as many as the argument says, are parked at once. */
public class Million {
    public static void main(String[] args) throws Exception {
        int threads = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        CountDownLatch arrived = new CountDownLatch(threads), open = new CountDownLatch(1);
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++) {
                pool.submit(() -> {
                    arrived.countDown();
                    open.await();
                    return null;
                });
            }
            arrived.await();
            open.countDown();
        }
        System.out.println(threads);
    }
}
