import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/** What a virtual thread shows of its carrier. One carrier makes the order fixed, and shows what pins it. */
public class Continuations extends Show {
    static String withoutNumbers(Object text) {
        return text.toString().replaceAll("#\\d+", "#N");
    }

    static List<String> namesOf(StackTraceElement[] frames) {
        return Arrays.stream(frames).map(frame -> frame.getClassName() + "." + frame.getMethodName()).toList();
    }

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    /** Whether another virtual thread can run while one waits inside `around`. */
    static Object freesItsCarrier(Consumer<Runnable> around) throws Exception {
        CountDownLatch inside = new CountDownLatch(1);
        AtomicBoolean mayEnd = new AtomicBoolean();
        Thread holder = Thread.startVirtualThread(() -> around.accept(() -> {
            inside.countDown();
            while (!mayEnd.get()) LockSupport.park();
        }));
        inside.await();
        await(holder, Thread.State.WAITING);
        boolean isMounted = holder.toString().contains("@");
        Thread other = Thread.startVirtualThread(() -> {});
        if (!isMounted) other.join();
        List<String> frames = namesOf(holder.getStackTrace());
        mayEnd.set(true);
        LockSupport.unpark(holder);
        holder.join();
        other.join();
        return !isMounted + " " + frames;
    }

    static Runnable whileInitializing;

    static class Initialized {
        static {
            whileInitializing.run();
        }

        static void touch() {}
    }

    static Object waitsAndBlocks() throws Exception {
        Object lock = new Object();
        List<Object> seen = new CopyOnWriteArrayList<>();
        Thread waiter = Thread.ofVirtual().name("waiter").unstarted(() -> {
            synchronized (lock) {
                synchronized (lock) {
                    try {
                        lock.wait(5);
                        lock.wait();
                        seen.add("notified " + Thread.holdsLock(lock));
                        lock.wait(600_000);
                    } catch (InterruptedException e) {
                        seen.add(List.of(namesOf(e.getStackTrace()), Thread.interrupted(), Thread.holdsLock(lock)));
                    }
                }
            }
        });
        synchronized (lock) {
            waiter.start();
            await(waiter, Thread.State.BLOCKED);
            seen.add(withoutNumbers(waiter));
        }
        await(waiter, Thread.State.WAITING);
        seen.add(namesOf(waiter.getStackTrace()));
        synchronized (lock) {
            lock.notify();
            await(waiter, Thread.State.BLOCKED);
        }
        await(waiter, Thread.State.TIMED_WAITING);
        waiter.interrupt();
        waiter.join();
        seen.add(withoutNumbers(waiter));
        return seen.toString().replaceAll("worker-\\d+", "worker");
    }

    static Object takesTurns() throws Exception {
        List<String> order = new ArrayList<>();
        return VirtualThreads.inVirtualThread(() -> {
            List<Thread> threads = new ArrayList<>();
            for (String name : List.of("a", "b", "c")) {
                threads.add(Thread.startVirtualThread(() -> {
                    for (int i = 0; i < 3; i++) {
                        order.add(name + i);
                        Thread.yield();
                    }
                }));
            }
            for (Thread thread : threads) thread.join();
            return new TreeSet<>(order);
        });
    }

    static Object onOwnScheduler() throws Exception {
        Deque<Runnable> ready = new ArrayDeque<>();
        Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        builder.setAccessible(true);
        List<String> seen = new ArrayList<>();
        Thread thread = ((Thread.Builder) builder.newInstance((Executor) ready::add)).start(() -> {
            seen.add(withoutNumbers(Thread.currentThread()));
            LockSupport.park();
            seen.add("unparked");
        });
        ready.remove().run();
        seen.add(thread.getState() + " " + Thread.currentThread().isVirtual());
        LockSupport.unpark(thread);
        ready.remove().run();
        return seen + " " + thread.getState();
    }

    static int recurse(int depth) {
        if (depth % 500 == 0 && depth < 2000) Thread.yield();
        return recurse(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        show("name", () -> VirtualThreads.inVirtualThread(() -> withoutNumbers(Thread.currentThread())));
        show("trace", () -> VirtualThreads.inVirtualThread(() -> namesOf(new Throwable().getStackTrace())));
        show("plain", () -> freesItsCarrier(Runnable::run));
        show("in a monitor", () -> freesItsCarrier(body -> {
            synchronized (Continuations.class) {
                body.run();
            }
        }));
        show("in an initializer", () -> freesItsCarrier(body -> {
            whileInitializing = body;
            Initialized.touch();
        }));
        show("through reflection", () -> freesItsCarrier(body -> {
            try {
                Runnable.class.getMethod("run").invoke(body);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }));
        show("monitors", Continuations::waitsAndBlocks);
        show("turns", Continuations::takesTurns);
        show("own scheduler", Continuations::onOwnScheduler);
        show("overflow", () -> VirtualThreads.inVirtualThread(() -> {
            try {
                return recurse(1);
            } catch (StackOverflowError e) {
                Thread.yield();
                return "caught";
            }
        }));
    }
}
