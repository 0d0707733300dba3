// What a program can see of the collector: references of each kind, interned strings, the management beans, and
// running out of memory. Run it with -Xmx16m.
import java.lang.management.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.NotificationEmitter;

public class Collected {
    static final AtomicInteger finalized = new AtomicInteger(), notices = new AtomicInteger();

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
        finalized.incrementAndGet();
    }

    public static void main(String[] args) {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) bean).addNotificationListener((notice, back) -> notices.incrementAndGet(), null, null);
        }
        Random random = new Random();
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> references = new ArrayList<>();
        long seen = 0;
        for (int i = 0; i < 4000; i++) {
            byte[] data = new byte[random.nextInt(20_000)];
            references.add(i % 3 == 0 ? new WeakReference<>(data, queue)
                    : i % 3 == 1 ? new SoftReference<>(data, queue) : new PhantomReference<>(data, queue));
            new WeakReference<>(data, queue);
            new Collected();
            String word = "word" + random.nextInt(300);
            seen = seen * 31 + (word.intern() == word ? 1 : 0) + System.identityHashCode(word.intern());
            seen = seen * 31 + (references.get(random.nextInt(i + 1)).get() == null ? 1 : 0) + finalized.get();
            seen = seen * 31 + references.indexOf(queue.poll()) + notices.get();
        }
        System.out.println(seen + " " + Runtime.getRuntime().freeMemory() + " " + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage());

        List<long[][]> hoard = new LinkedList<>();
        try {
            while (true) hoard.add(new long[1 + random.nextInt(3)][random.nextInt(200)]);
        } catch (OutOfMemoryError e) {
            int count = hoard.size();
            hoard = null;
            System.out.println(count + " " + e.getStackTrace().length);
        }
    }
}
