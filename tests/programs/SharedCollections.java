// flags: -Xmx64m -XX:ParallelGCThreads=8; also with: --gc-stress=200000
// Threads replace parts of a map, a tree and a list, while several workers collect them. Then the heap is filled.
import java.util.*;

public class SharedCollections {
    record Link(Link next, Object[] references, long[] words) {}

    static long churn(int seed) {
        Random random = new Random(seed);
        Map<Integer, int[]> map = new HashMap<>();
        TreeMap<Integer, String> tree = new TreeMap<>();
        LinkedList<Long> list = new LinkedList<>();
        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            int[] replaced = map.put(random.nextInt(40_000), new int[] {i, seed});
            if (replaced != null) sum += replaced[0] + replaced[1];
            sum += Objects.hashCode(tree.put(random.nextInt(20_000), Integer.toString(i)));
            list.add(sum);
            if (list.size() > 30_000) sum ^= list.removeFirst();
        }
        return sum + tree.hashCode() + list.hashCode();
    }

    public static void main(String[] args) throws InterruptedException {
        long[] sums = new long[3];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < sums.length; i++) {
            int id = i;
            threads.add(new Thread(() -> sums[id] = churn(id)));
            threads.get(i).start();
        }
        for (Thread thread : threads) thread.join();
        System.out.println(Arrays.toString(sums));

        Link chain = null;
        try {
            while (true) chain = new Link(chain, new Object[8], new long[16]);
        } catch (OutOfMemoryError e) {
            chain = null;
            System.out.println("full");
        }
    }
}
