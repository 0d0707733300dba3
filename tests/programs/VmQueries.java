import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** What tools and language runtimes ask the VM about stacks, locks, packages and arrays. */
public class VmQueries {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    static void show(String what, Callable<?> query) {
        try {
            System.out.println(what + ": " + query.call());
        } catch (Throwable e) {
            System.out.println(what + " throws " + e);
        }
    }

    static synchronized Object nestLocks(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                return heldMonitors(first);
            }
        }
    }

    static Object heldMonitors(Object again) {
        synchronized (again) {
            ThreadInfo self = threads.getThreadInfo(new long[] {Thread.currentThread().getId()}, true, false)[0];
            return Arrays.stream(self.getLockedMonitors())
                .map(monitor -> monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName()).toList();
        }
    }

    static Object waitedTime() throws InterruptedException {
        long id = Thread.currentThread().getId();
        long unmeasured = threads.getThreadInfo(id).getWaitedTime();
        threads.setThreadContentionMonitoringEnabled(true);
        Thread.sleep(5);
        return unmeasured + " " + (threads.getThreadInfo(id).getWaitedTime() > 0);
    }

    /** The proxy's package is in the boot loader, but comes from no file. */
    static Object packagesAfterBootProxy() {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, arguments) -> null);
        return proxy.getClass().getPackage() + " " + Arrays.asList(Package.getPackages()).contains(Object.class.getPackage());
    }

    public static Object frames(Set<StackWalker.Option> options) {
        return StackWalker.getInstance(options).walk(all -> all.limit(5).map(frame -> frame.getMethodName()).toList());
    }

    static class LoneFlag {
        boolean first;
    }

    /** A common way around the module system. */
    static Object openByOffset() throws Exception {
        Field instance = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) instance.get(null);
        Method closed = String.class.getDeclaredMethod("isLatin1");
        unsafe.putBoolean(closed, unsafe.objectFieldOffset(LoneFlag.class.getDeclaredField("first")), true);
        return closed.invoke("text");
    }

    static Object copy(Object source, int from, Object target, int length) {
        System.arraycopy(source, from, target, 0, length);
        return "copied";
    }

    public static void main(String[] args) throws Exception {
        show("monitors", () -> nestLocks("text", new int[0]));
        show("waited", VmQueries::waitedTime);
        show("packages", VmQueries::packagesAfterBootProxy);
        show("finalizer's loader", () -> Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("Finalizer")).findAny().get().getContextClassLoader());

        Method frames = VmQueries.class.getMethod("frames", Set.class);
        show("frames", () -> frames.invoke(null, Set.of()));
        show("with reflection", () -> frames.invoke(null, Set.of(StackWalker.Option.SHOW_REFLECT_FRAMES)));

        for (String name : List.of("", "[", "[V", "[[I", "[Labsent;", "java/lang/String", "int")) {
            show("forName " + name, () -> Class.forName(name));
        }
        show("no constructor", () -> {
            try {
                return MethodHandles.lookup().findConstructor(Runnable.class, MethodType.methodType(void.class));
            } catch (NoSuchMethodException e) {
                return e.getCause();
            }
        });
        show("opened", VmQueries::openByOffset);
        show("narrowing get", () -> Array.getInt(new long[1], 0));
        show("too many dimensions", () -> Array.newInstance(int.class, new int[256]));
        show("copy to other primitives", () -> copy(new int[1], 0, new long[1], 1));
        show("copy past the end", () -> copy(new Object[2], 1, new Object[2], 2));
        show("copy a misfit", () -> copy(new Object[] {1}, 0, new String[1], 1));
    }
}
