import codelet.Cost;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

/** Work that Cost.of must not refund. Each line has a name, the first cost, and the second. */
public class OwnWork {
    static final Map<Integer, Long> MEMO = new HashMap<>();
    static final Map<Integer, Long> SHARED_MEMO = new ConcurrentHashMap<>();
    static final ThreadLocal<Long> LOCAL = ThreadLocal.withInitial(OwnWork::work);
    static final ClassValue<Long> PER_CLASS = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            return work();
        }
    };
    static long[] table;

    /** Sorts in the library, and loops in the application. */
    static long work() {
        int[] numbers = new int[2000];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = i * 7919 % 2003;
        }
        Arrays.sort(numbers);
        return numbers[5];
    }

    static void show(String name, Runnable task) {
        System.out.println(name + " " + Cost.of(task) + " " + Cost.of(task));
    }

    static void fill(Map<Object, Object> map) {
        for (int i = 0; i < 2000; i++) {
            map.put("key" + i, map.get("other" + i) == null ? new int[1] : null);
        }
    }

    public static void main(String[] args) {
        show("work", OwnWork::work);
        show("field", () -> table = table != null ? table : new long[] {work()});
        show("memo", () -> MEMO.computeIfAbsent(1, key -> work()));
        show("shared-memo", () -> SHARED_MEMO.computeIfAbsent(1, key -> work()));
        show("thread-local", LOCAL::get);
        show("class-value", () -> PER_CLASS.get(String.class));
        show("properties", () -> System.getProperties().computeIfAbsent("k", key -> work()));
        show("own-table", () -> fill(new Properties()));
        show("library-table", () -> fill(System.getProperties()));
    }
}
