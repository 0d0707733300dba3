import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import org.objectweb.asm.tree.LdcInsnNode;

/** Threads run hot methods while those are redefined. Each version has a text that only its own code keeps alive. */
public class Stress {
    static final int BASE = 1_000_000;

    static class Hot implements IntSupplier {
        static int version() { return BASE; }
        static String text() { return "first"; }
        public int getAsInt() { return BASE; }

        synchronized boolean isOfOneVersion(int depth) {
            int before = BASE;
            try {
                if (depth == 0) throw new IllegalStateException(text() + new int[3].length);
                return isOfOneVersion(depth - 1) && before == BASE;
            } catch (IllegalStateException e) {
                return e.getStackTrace()[0].getMethodName().equals("isOfOneVersion") && before == BASE;
            }
        }
    }

    static volatile int published = BASE;
    static volatile boolean isOver;

    static void work(Hot hot, MethodHandle handle) throws Throwable {
        for (int round = 0; !isOver; round++) {
            int least = published;
            if (Hot.version() < least || hot.getAsInt() < least || (int) handle.invokeExact() < least)
                throw new AssertionError("a call started in old code");
            if (round % 4096 == 0 && !hot.isOfOneVersion(3)) throw new AssertionError("a frame changed its code");
        }
    }

    public static void main(String[] args) throws Exception {
        MethodHandle handle = MethodHandles.lookup().findStatic(Hot.class, "version", MethodType.methodType(int.class));
        Hot hot = new Hot();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            workers.add(new Thread(() -> {
                try {
                    work(hot, handle);
                } catch (Throwable e) {
                    e.printStackTrace(System.out);
                }
            }));
        }
        workers.forEach(Thread::start);
        List<WeakReference<String>> texts = new ArrayList<>();
        for (int version = 1; version <= Integer.parseInt(args[0]); version++) {
            change(BASE + version);
            published = BASE + version;
            texts.add(new WeakReference<>(Hot.text()));
        }
        isOver = true;
        for (Thread worker : workers) worker.join();
        // The compiler may still be reading a version. It is freed by the first redefinition after that.
        for (int tries = 0; tries < 100 && texts.stream().anyMatch(text -> !text.refersTo(null)); tries++) {
            change(0x7000_0000 + tries);
            System.gc();
        }
        System.out.println(texts.stream().filter(text -> !text.refersTo(null)).count() + " versions kept");
    }

    static void change(int number) {
        Agent.redefine(Hot.class, Agent.instructions(each -> {
            if (each instanceof LdcInsnNode ldc && ldc.cst instanceof Integer) ldc.cst = number;
            if (each instanceof LdcInsnNode ldc && ldc.cst.equals("first")) ldc.cst = "version " + number;
        }));
    }
}
