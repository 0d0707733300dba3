// flags: -XX:-OmitStackTraceInFastThrow; also with: -Xbatch --gc-stress=5000
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntConsumer;

/** Code gets hot on one kind of input and then meets another, with frames inlined, locks held and values in flight. */
public final class LeavingCompiledCode {
    static final int HOT = 20_000;
    static final Object OUTER = "outer";
    static final Object INNER = "inner";

    static void heat(IntConsumer body) {
        for (int i = 0; i < HOT; i++) {
            body.accept(i);
        }
    }

    static String lockers() {
        long[] self = {Thread.currentThread().getId()};
        StringBuilder text = new StringBuilder();
        for (MonitorInfo lock : ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0].getLockedMonitors()) {
            text.append(lock.getClassName()).append(" in ").append(lock.getLockedStackFrame().getMethodName()).append("; ");
        }
        return text.toString();
    }

    static synchronized String innermost(int i, double weight) {
        synchronized (INNER) {
            return i < 0 ? lockers() + weight : null;
        }
    }

    static String middle(int i, long big) {
        synchronized (OUTER) {
            String text = innermost(i, big * 0.5);
            return text == null ? null : text + " " + big + " " + Thread.holdsLock(INNER) + " " + Thread.holdsLock(OUTER);
        }
    }

    static void locksOfInlinedFrames() {
        heat(i -> middle(i, i));
        // First from rebuilt frames, and later from compiled ones.
        for (int i = 0; i < HOT; i++) {
            String text = middle(i % 50 == 0 ? -1 : i, 1L << 40);
            if (i == 0 || i == HOT - 50) {
                System.out.println(text);
            }
        }
    }

    static double many(int a, long b, float c, double d, Object e, int f, long g, float h, double i, String j, int[] k) {
        double sum = a + b + c + d + f + g + h + i;
        return sum + k[a] + j.length() + (e == null ? 0 : 1) + a * b - c * d + f * g - h / i;
    }

    static void manyValues() {
        int[] array = {3, 4};
        heat(i -> many(i & 1, i, i, i, array, i, i, i, i + 1, "text", array));
        System.out.println(many(1, -5L << 33, 0.25f, -1e10, null, -7, 9L << 35, -0.5f, 3, "", array));
        try {
            many(2, 0, 0, 0, array, 0, 0, 0, 0, "", array);
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e + " " + Arrays.asList(e.getStackTrace()).subList(0, 2));
        }
    }

    static class Shape {
        int corners() {
            return 3;
        }
    }

    static volatile Shape shape = new Shape();

    /** The loop is in its compiled code, with the call inlined, when another thread initialises the subclass. */
    static void overrideUnderRunningLoop() throws InterruptedException {
        CountDownLatch isHot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            synchronized (OUTER) {
                for (long i = 0; shape.corners() == 3; i++) {
                    if (i % 3_000_000 == 2_999_999) {
                        isHot.countDown();
                    }
                }
                System.out.println("corners " + shape.corners() + " " + Thread.holdsLock(OUTER));
            }
        });
        spinner.start();
        isHot.await();
        shape = new Shape() {
            @Override
            int corners() {
                return 4;
            }
        };
        spinner.join();
    }

    static class Animal {
        double legs() {
            return 4;
        }
    }

    static Animal animal = new Animal();

    /** Too deep to be inlined whole, so several compiled frames wait for a result when their code becomes invalid. */
    static double descend(int depth, Runnable atBottom) {
        if (depth == 0) {
            atBottom.run();
            return 0.5;
        }
        return descend(depth - 1, atBottom) + animal.legs();
    }

    static void overrideUnderCalls() {
        Runnable[] idle = {() -> {}, () -> {}, () -> {}};
        heat(i -> descend(9, idle[i % 3]));
        System.out.println(descend(9, () -> animal = new Animal() {
            @Override
            double legs() {
                return 2;
            }
        }));
    }

    static class Coin {
        long value() {
            return 1;
        }
    }

    static volatile Coin coin = new Coin();

    static synchronized long valueInMethod(long factor) {
        return factor * coin.value();
    }

    static long valueInBlock(long factor) {
        synchronized (LeavingCompiledCode.class) {
            return factor * coin.value();
        }
    }

    /** Both threads are waiting for a lock, in compiled code, when that code becomes invalid. */
    static void overrideUnderBlockedThreads() throws InterruptedException {
        heat(i -> valueInMethod(valueInBlock(i)));
        long[] results = new long[2];
        Thread[] threads = {
            new Thread(() -> results[0] = valueInMethod(1L << 40)), new Thread(() -> results[1] = valueInBlock(7))};
        synchronized (LeavingCompiledCode.class) {
            for (Thread thread : threads) {
                thread.start();
                while (thread.getState() != Thread.State.BLOCKED) {
                    Thread.sleep(1);
                }
            }
            coin = new Coin() {
                @Override
                long value() {
                    return Thread.holdsLock(LeavingCompiledCode.class) ? 5 : -5;
                }
            };
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(Arrays.toString(results) + " " + valueInBlock(1));
    }

    static int unwound;

    static int dive(int depth, int divisor) {
        synchronized (INNER) {
            try {
                return depth == 0 ? 100 / divisor : dive(depth - 1, divisor) + 1;
            } finally {
                unwound++;
            }
        }
    }

    static void exceptionsThroughLocks() {
        heat(i -> dive(5, 1));
        int depths = 0;
        for (int i = 0; i < HOT / 4; i++) {
            try {
                dive(5, i % 2);
            } catch (ArithmeticException e) {
                depths += e.getStackTrace().length;
            }
        }
        System.out.println(depths + " " + unwound + " " + Thread.holdsLock(INNER));
    }

    /** The checks leave the loop, and must not fail before the rounds that are in bounds have run. */
    static int fill(int[] array, int from, int to, int[] steps) {
        int done = 0;
        try {
            for (int i = from; i <= to; i += 3) {
                array[i - 1] = steps.length;
                done++;
            }
        } catch (RuntimeException e) {
            return -done - 1000;
        }
        return done;
    }

    static void hoistedChecks() {
        int[] array = new int[30];
        heat(i -> fill(array, 1, 30, array));
        for (int[] bounds : new int[][] {{1, 40}, {0, 5}, {50, 2}, {1, Integer.MAX_VALUE}, {Integer.MIN_VALUE, 0}}) {
            System.out.println(fill(array, bounds[0], bounds[1], array) + " " + fill(null, bounds[0], bounds[1], null));
        }
    }

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.constant(int.class, 1));
    static final MethodHandle CURRENT = SITE.dynamicInvoker();

    static void retargetedCallSite() throws Throwable {
        long total = 0;
        for (int i = 0; i < 5 * HOT; i++) {
            total += (int) CURRENT.invokeExact();
            if (i % HOT == 0) {
                SITE.setTarget(MethodHandles.constant(int.class, i));
            }
        }
        MethodHandle[] handles = {
            MethodHandles.lookup().findVirtual(Object.class, "hashCode", MethodType.methodType(int.class)),
            MethodHandles.lookup().findVirtual(CharSequence.class, "length", MethodType.methodType(int.class))};
        for (int i = 0; i < HOT; i++) {
            try {
                total += (int) handles[i % 2].invoke(i < HOT - 4 ? "abc" : null);
            } catch (NullPointerException e) {
                total++;
            }
        }
        System.out.println(total);
    }

    public static void main(String[] arguments) throws Throwable {
        locksOfInlinedFrames();
        manyValues();
        overrideUnderRunningLoop();
        overrideUnderCalls();
        overrideUnderBlockedThreads();
        exceptionsThroughLocks();
        hoistedChecks();
        retargetedCallSite();
    }
}
