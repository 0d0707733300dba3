// Scaling LOAD N: keeps N objects, threads or classes alive, or has N threads each do the same work.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

public class Scaling {
    record Link(Link next, long value) {}

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long objects(int count) {
        Link list = null;
        for (int i = 0; i < count; i++) list = new Link(list, i);
        long sum = 0;
        for (; list != null; list = list.next) sum += list.value;
        return sum;
    }

    static long classes(int count) throws Exception {
        byte[] bytes = Scaling.class.getResourceAsStream("Calls.class").readAllBytes();
        List<Object> instances = new ArrayList<>();
        for (int i = 0; i < count; i++) instances.add(new Loader().define(bytes).getConstructor().newInstance());
        return instances.size();
    }

    // Replaces entries at random, so that collections find many dirty cards and much old garbage.
    static long cache(int count) {
        Map<Integer, long[]> entries = new HashMap<>();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 10 * count; i++) entries.put(random.nextInt(count), new long[4]);
        return entries.size();
    }

    // Each of the threads allocates a little whenever the turn comes round.
    static long turns(int count) throws InterruptedException {
        Semaphore[] seats = new Semaphore[count];
        Arrays.setAll(seats, seat -> new Semaphore(seat == 0 ? 1 : 0));
        AtomicInteger taken = new AtomicInteger();
        return inThreads(count, () -> {
            int seat = taken.getAndIncrement();
            long letters = 0;
            for (int lap = 0; lap < 20; lap++) {
                seats[seat].acquireUninterruptibly();
                letters += "lap ".repeat(lap).length();
                seats[(seat + 1) % count].release();
            }
            return letters;
        });
    }

    static long compute() {
        long hash = 1;
        for (int i = 0; i < 200_000_000; i++) hash = hash * 31 + i;
        return hash;
    }

    static long allocate() {
        long sum = 0;
        for (int i = 0; i < 50_000_000; i++) sum += new int[i & 15].length;
        return sum;
    }

    static long inThreads(int count, LongSupplier work) throws InterruptedException {
        AtomicLong sum = new AtomicLong();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) threads.add(new Thread(() -> sum.addAndGet(work.getAsLong())));
        threads.forEach(Thread::start);
        for (Thread thread : threads) thread.join();
        return sum.get();
    }

    public static void main(String[] arguments) throws Exception {
        int count = Integer.parseInt(arguments[1]);
        System.out.println(switch (arguments[0]) {
            case "objects" -> objects(count);
            case "classes" -> classes(count);
            case "threads" -> inThreads(count, new Phaser(count)::arriveAndAwaitAdvance);
            case "cache" -> cache(count);
            case "turns" -> turns(count);
            case "compute" -> inThreads(count, Scaling::compute);
            case "allocate" -> inThreads(count, Scaling::allocate);
            default -> throw new IllegalArgumentException(arguments[0]);
        });
    }
}
