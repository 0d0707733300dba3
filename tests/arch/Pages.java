import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Starts a thread, collects, gives memory back and overflows its stack, and then prints the page size. */
public class Pages {
    static byte[] kept;

    static int descend() {
        return descend() + 1;
    }

    public static void main(String[] arguments) throws Exception {
        Thread thread = new Thread(null, new Runnable() {
            public void run() {
                try {
                    descend();
                } catch (StackOverflowError expected) {
                    System.out.println("overflowed");
                }
            }
        }, "deep", 100_001);
        thread.start();
        thread.join();
        for (int round = 0; round < 3; round++) {
            kept = new byte[40_000_001];
            for (int i = 0; i < kept.length; i += 4001) {
                if (kept[i]++ != 0) throw new AssertionError("not zero at " + i);
            }
            kept = null;
            System.gc();
        }
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        System.out.println(((Unsafe) field.get(null)).pageSize());
    }
}
