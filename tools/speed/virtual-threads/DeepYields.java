import java.util.concurrent.*;
import java.util.concurrent.atomic.LongAdder;

/** Threads that yield over and over, far down a stack. */
public class DeepYields {
    static long descend(int depth, int yields, Object kept) {
        if (depth > 0) return descend(depth - 1, yields, kept) + (kept != null ? 1 : 0);
        for (int i = 0; i < yields; i++) Thread.yield();
        return yields;
    }

    public static void main(String[] args) {
        LongAdder total = new LongAdder();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 1000; i++) pool.submit(() -> total.add(descend(500, 2000, total)));
        }
        System.out.println(total);
    }
}
