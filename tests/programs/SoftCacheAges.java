// flags: -Xmx16m -XX:SoftRefLRUPolicyMSPerMB=20; also with: -XX:ParallelGCThreads=8
// A soft reference that is not used is cleared in the end, though the heap has room. One that is used stays.
import java.lang.ref.SoftReference;

public class SoftCacheAges {
    static Object garbage;

    public static void main(String[] args) {
        SoftReference<Object> used = new SoftReference<>(new byte[1000]);
        SoftReference<Object> idle = new SoftReference<>(new byte[1000]);
        System.gc();
        System.out.println("at first: " + !used.refersTo(null) + " " + !idle.refersTo(null));
        for (int round = 0; round < 1000 && !idle.refersTo(null); round++) {
            for (int i = 0; i < 1000; i++) garbage = new byte[100_000];
            used.get();
            System.gc();
        }
        System.out.println("later: " + !used.refersTo(null) + " " + !idle.refersTo(null));
    }
}
