import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Compiled code makes no exception for a handler that never looks at it. Run with -Xbatch and a small heap. */
public class DroppedFaults {
    static int[] ints = new int[1];
    static Object[] things = {null, 1};
    static Object[] strings = new String[1];

    static int fault(int kind) {
        return switch (kind) {
            case 0 -> things[0].hashCode();
            case 1 -> ints[1];
            case 2 -> 1 / ints[0];
            case 3 -> ((String) things[1]).length();
            default -> (strings[0] = things[1]).hashCode();
        };
    }

    static int countFaults(int rounds) {
        int faults = 0;
        for (int i = 0; i < rounds; i++) {
            try {
                fault(i % 5);
            } catch (RuntimeException unused) {
                faults++;
            }
        }
        return faults;
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) countFaults(10);
        long before = collections();
        int faults = countFaults(5_000_000);
        long during = collections() - before;
        if (faults != 5_000_000 || during > 1) throw new AssertionError(faults + " faults, " + during + " collections");
    }
}
