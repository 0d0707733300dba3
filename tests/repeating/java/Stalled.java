import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Programs in which every thread comes to wait for another. */
public class Stalled {
    static final CyclicBarrier both = new CyclicBarrier(2);

    static void meet() {
        try {
            both.await();
        } catch (InterruptedException | BrokenBarrierException e) {
            throw new AssertionError(e);
        }
    }

    static void cycle() {
        Object monitor = new StringBuilder();
        Lock lock = new ReentrantLock();
        new Thread(() -> { synchronized (monitor) { meet(); lock.lock(); } }, "left").start();
        new Thread(() -> { lock.lock(); meet(); synchronized (monitor) { lock.unlock(); } }, "right").start();
    }

    static class First {
        static { meet(); Second.use(); }

        static void use() {}
    }

    static class Second {
        static { meet(); First.use(); }

        static void use() {}
    }

    static void addHook() { Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook"))); }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("hook") || args[0].equals("cycle")) addHook();
        System.out.println("started");
        switch (args[0]) {
            case "cycle" -> cycle();
            case "initializers" -> {
                new Thread(First::use).start();
                Second.use();
            }
            case "join" -> Thread.currentThread().join();
            case "sleep" -> Thread.sleep(Long.MAX_VALUE);
            case "deadline" -> {
                CountDownLatch latch = new CountDownLatch(1);
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(latch::countDown);
                latch.await();
            }
            default -> new CountDownLatch(1).await();
        }
    }
}
