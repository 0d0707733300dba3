// flags: -Xmx32m; also with: --hot-after=1
// Threads race to resolve, translate, initialise, hash and lock the same things, while collections run.
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntUnaryOperator;

public class RacingThreads {
    public static class Subject implements IntUnaryOperator {
        static final List<String> WORDS = new ArrayList<>();
        static int calls;

        static {
            for (int i = 0; i < 400; i++) WORDS.add("w" + i);
        }

        final Object[] locks = {new Object(), new Object(), new Object()};

        public int applyAsInt(int rounds) {
            int sum = 0;
            for (int i = 0; i < rounds; i++) {
                CharSequence word = i % 2 == 0 ? WORDS.get(i) : new StringBuilder(WORDS.get(i));
                synchronized (locks[i % 3]) {
                    sum += word.length() + System.identityHashCode(locks[(i + 1) % 3]) + new byte[500].length;
                    synchronized (Subject.class) {
                        calls++;
                    }
                }
            }
            return sum;
        }

        @Override
        public String toString() { return calls + " calls"; }
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes = RacingThreads.class.getResourceAsStream("RacingThreads$Subject.class").readAllBytes();
        Set<String> outcomes = ConcurrentHashMap.newKeySet();
        for (int round = 0; round < 120; round++) {
            Class<?> fresh = new ClassLoader() {
                Class<?> define() { return defineClass(null, bytes, 0, bytes.length); }
            }.define();
            ConcurrentHashMap<String, IntUnaryOperator> shared = new ConcurrentHashMap<>();
            Set<Integer> sums = ConcurrentHashMap.newKeySet();
            CyclicBarrier start = new CyclicBarrier(4);
            Thread[] threads = new Thread[4];
            for (int i = 0; i < threads.length; i++) {
                threads[i] = new Thread(() -> {
                    try {
                        start.await();
                        shared.putIfAbsent("subject", (IntUnaryOperator) fresh.getConstructor().newInstance());
                        sums.add(shared.get("subject").applyAsInt(400));
                    } catch (Exception e) {
                        outcomes.add(e.toString());
                    }
                });
                threads[i].start();
            }
            if (round % 8 == 0) System.gc();
            for (Thread thread : threads) thread.join();
            outcomes.add(sums.size() + " sum, " + shared.get("subject"));
        }
        System.out.println(outcomes);
    }
}
