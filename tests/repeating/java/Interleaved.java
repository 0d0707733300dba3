import java.lang.ref.*;
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Programs whose output shows the order in which their threads ran. */
public class Interleaved {
    static int shared;
    static volatile int stage;
    static final StringBuffer log = new StringBuffer();

    static void inThreads(int count, Runnable body) throws Exception {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(new Thread(body, "" + i));
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static void note() { log.append(Thread.currentThread().getName()); }

    static void work(int rounds) {
        for (int i = 0; i < rounds; i++) shared = shared * 31 + i;
    }

    static class Slow {
        static { work(20_000); }

        static void use() { note(); }
    }

    static void race() throws Exception {
        Lock lock = new ReentrantLock();
        Object monitor = new Object();
        int[] arrived = {0};
        inThreads(4, () -> {
            Slow.use();
            for (int i = 0; i < 200; i++) {
                work(300);
                synchronized (monitor) { work(100); note(); }
                lock.lock();
                work(100);
                lock.unlock();
                if (i % 50 == 0) Thread.yield();
            }
            synchronized (monitor) {
                arrived[0]++;
                monitor.notifyAll();
                try {
                    while (arrived[0] < 4) monitor.wait();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                log.append(new Object().hashCode());
            }
        });
        System.out.println(shared + " " + log);
    }

    static void spin() throws Exception {
        inThreads(3, () -> {
            for (int next = Integer.parseInt(Thread.currentThread().getName()); next < 3000; next += 3) {
                while (stage != next) {}
                note();
                stage++;
            }
        });
        System.out.println(log.toString().equals("012".repeat(1000)));
    }

    // The thread is still running when the VM ends.
    static void daemon() {
        Thread thread = new Thread(() -> { while (true) work(10); });
        thread.setDaemon(true);
        thread.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(shared)));
        work(50_000);
    }

    static void chance() {
        System.out.println(new Random().nextLong() + " " + new Random().nextLong() + " " + Math.random() + " "
            + ThreadLocalRandom.current().nextLong() + " " + new SplittableRandom().nextLong());
    }

    static void sha1Generator() throws Exception {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(7);
        byte[] bytes = new byte[10_000];
        random.nextBytes(bytes);
        System.out.println(Arrays.hashCode(bytes));
    }

    static void references() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> reference = new WeakReference<>(new Object(), queue);
        Cleaner.create().register(new Object(), () -> log.append("cleaned"));
        System.gc();
        System.out.println((queue.poll() == reference) + " " + log);
    }

    static void spinningFinalizer() {
        new Object() {
            @SuppressWarnings({"deprecation", "removal"})
            @Override protected void finalize() {
                stage = 1;
                while (true) work(1000);
            }
        };
        System.gc();
        System.out.println(stage);
    }

    // Fills a pipe several times over.
    static void chatter() throws Exception {
        String padding = "-".repeat(1000);
        inThreads(3, () -> {
            for (int i = 0; i < 100; i++) {
                work(200);
                System.out.println(Thread.currentThread().getName() + padding);
            }
        });
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "race" -> race();
            case "spin" -> spin();
            case "daemon" -> daemon();
            case "chance" -> chance();
            case "secure" -> System.out.println(new SecureRandom().longs(1000).sum());
            case "known" -> sha1Generator();
            case "time" -> System.out.println(System.currentTimeMillis() / 1000);
            case "references" -> references();
            case "finalizer" -> spinningFinalizer();
            default -> chatter();
        }
    }
}
