import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/**
 * Each thread makes a seeded tree of calls, with values of every kind, locks and exceptions in its frames, and leaves
 * its carrier all over it. What it computes must be what the same tree gives on a platform thread.
 * Arguments: threads, and rounds.
 */
public class MovingFrames {
    interface Shape {
        long area(Walk walk, int depth);
    }

    static class Square implements Shape {
        public long area(Walk walk, int depth) {
            return walk.visit(depth) * 3;
        }
    }

    /** It is first loaded half way, and so breaks what the code of frozen frames has assumed. */
    static class LateSquare extends Square {
        @Override
        public long area(Walk walk, int depth) {
            return walk.visit(depth) * 5;
        }
    }

    static class Failure extends RuntimeException {
        final long value;

        Failure(long value) {
            super(null, null, false, value % 8 == 0);
            this.value = value;
        }
    }

    record Pair(long number, Object object) {}

    static final Object[] shared = {new Object(), new Object()};
    static final int[] inside = new int[shared.length];
    static final MethodHandle visit;

    static {
        try {
            visit = MethodHandles.lookup().findVirtual(Walk.class, "visit", MethodType.methodType(long.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static class Walk {
        final SplittableRandom random;
        final Thread thread = Thread.currentThread();
        Square square = new Square();

        Walk(long seed) {
            random = new SplittableRandom(seed);
        }

        long leave() {
            int kind = random.nextInt(64);
            if (kind == 0) LockSupport.parkNanos(1);
            else if (thread.isVirtual()) Thread.yield();
            if (Thread.currentThread() != thread) throw new AssertionError("another thread has these frames");
            return kind;
        }

        long withValues(int depth, long wide, double real, float small, String text, int[] array, int a, int b, int c) {
            Pair virtual = new Pair(wide + a, text);
            long below = wide + visit(depth) + array[1];
            return below + virtual.number + (long) (real * small) + virtual.object.hashCode() + array[0] + b * c;
        }

        synchronized long holding(int depth) {
            long below = visit(depth);
            return Thread.holdsLock(this) ? below + 1 : 0;
        }

        long contend(int which, double real, Object kept) {
            synchronized (shared[which]) {
                if (++inside[which] != 1) throw new AssertionError("two threads have one lock");
                if (random.nextInt(4) == 0) leave();
                inside[which]--;
                shared[which].notifyAll();
                if (random.nextInt(200) == 0) waitOn(shared[which]);
            }
            return (long) real + kept.hashCode();
        }

        static void waitOn(Object lock) {
            try {
                lock.wait(1);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        long descend(int frames, long sum) {
            if (frames > 0) return descend(frames - 1, sum + frames) + frames;
            long first = leave() + visit(0);
            return sum + first + StackWalker.getInstance().walk(all -> all.filter(f -> f.getMethodName().equals("descend")).count());
        }

        long visit(int depth) {
            if (depth == 0) return random.nextInt(50) == 0 ? fail() : leave();
            int n = random.nextInt(1000);
            switch (random.nextInt(8)) {
                case 0: return withValues(depth - 1, n * 1_000_003L, n / 7.0, n / 3f, "text" + n, new int[] {n, -n}, n, n + 1, n + 2);
                case 1: return holding(depth - 1);
                case 2: return square.area(this, depth - 1) + leave();
                case 3: return contend(n % shared.length, n * 1.5, Integer.valueOf(n)) + visit(depth - 1);
                case 4:
                    try {
                        return visit(depth - 1) + visit(depth - 1);
                    } catch (Failure e) {
                        return e.value + leave();
                    }
                case 5:
                    try {
                        return (long) MovingFrames.visit.invokeExact(this, depth - 1);
                    } catch (Failure e) {
                        throw e;
                    } catch (Throwable e) {
                        throw new AssertionError(e);
                    }
                case 6: return n < 20 ? descend(n * 10, 0) : visit(depth - 1);
                default:
                    long sum = 0;
                    for (int i = 0; i < 2; i++) sum = sum * 31 + visit(depth - 1);
                    return sum;
            }
        }

        long fail() {
            throw new Failure(random.nextInt(1000));
        }

        long run(int rounds) {
            long sum = 0;
            for (int round = 0; round < rounds; round++) {
                if (round == rounds / 2) square = new Supplier().late();
                try {
                    sum = sum * 31 + visit(8);
                } catch (Failure e) {
                    sum ^= e.value;
                }
            }
            return sum;
        }
    }

    static class Supplier {
        Square late() {
            try {
                return (Square) Class.forName("MovingFrames$LateSquare").getDeclaredConstructor().newInstance();
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        int threads = Integer.parseInt(args[0]), rounds = Integer.parseInt(args[1]);
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++) {
                long seed = i;
                results.add(executor.submit(() -> new Walk(seed).run(rounds)));
            }
            System.gc();
        }
        long all = 0;
        for (int i = 0; i < threads; i++) {
            long result = results.get(i).get();
            if (i < 4 && result != new Walk(i).run(rounds)) throw new AssertionError("thread " + i + " went wrong");
            all = all * 31 + result;
        }
        System.out.println(all);
    }
}
