import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** A parked virtual thread is only objects in the heap. Run it with a small heap, and without the list of all threads. */
public class ParkedThreads {
    static void hold(Object payload, CountDownLatch arrived) {
        arrived.countDown();
        while (!Thread.interrupted()) LockSupport.park();
        Reference.reachabilityFence(payload);
    }

    static boolean isCleared(Reference<?> reference, int attempts) throws InterruptedException {
        for (; attempts > 0 && !reference.refersTo(null); attempts--) {
            System.gc();
            Thread.sleep(5);
        }
        return reference.refersTo(null);
    }

    static Thread park(List<Reference<Object>> watched) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(1);
        Thread thread = Thread.startVirtualThread(() -> {
            Object payload = new byte[1000];
            watched.add(new WeakReference<>(payload));
            hold(payload, arrived);
        });
        arrived.await();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        return thread;
    }

    static void collectedWithItsFrames() throws InterruptedException {
        List<Reference<Object>> watched = new CopyOnWriteArrayList<>();
        AtomicReference<Thread> thread = new AtomicReference<>(park(watched));
        System.out.println("cleared while it can be unparked: " + isCleared(watched.get(0), 3));
        thread.set(null);
        Thread.startVirtualThread(() -> {}).join();
        System.out.println("cleared with the thread: " + isCleared(watched.get(0), 2000));
    }

    static byte[] reserve = new byte[4 << 20];

    static void runsOut() throws InterruptedException {
        List<Thread> threads = new ArrayList<>(1 << 20);
        CountDownLatch unused = new CountDownLatch(1);
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {});
        try {
            while (true) threads.add(Thread.startVirtualThread(() -> hold(null, unused)));
        } catch (OutOfMemoryError e) {
            reserve = null;
        }
        System.out.println("more than the system has threads: " + (threads.size() > 40_000));
        threads.clear();
        System.gc();
        System.out.println("goes on: " + new byte[8 << 20].length);
    }

    public static void main(String[] args) throws Exception {
        collectedWithItsFrames();
        runsOut();
    }
}
