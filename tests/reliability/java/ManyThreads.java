import java.util.concurrent.CyclicBarrier;

/** ManyThreads COUNT has that many threads alive at once, with objects in their frames while collections run. */
public final class ManyThreads {
    private static final Object LOCK = new Object();
    private static int intact;

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(arguments[0])];
        CyclicBarrier all = new CyclicBarrier(threads.length, System::gc);
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = new Thread(() -> {
                int[] own = {number};
                int hash = own.hashCode();
                for (int round = 0; round < 3; round++) {
                    try {
                        all.await();
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                    byte[] garbage = new byte[20_000];
                    synchronized (LOCK) {
                        intact += own[0] == number && own.hashCode() == hash && garbage[number] == 0 ? 1 : 0;
                    }
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(intact / 3 + " threads intact");
    }
}
