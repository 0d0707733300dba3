import java.io.*;
import java.lang.invoke.*;
import java.lang.management.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;

/** What the VM tells the library about classes, stacks and threads, where the means have changed since Java 17. */
public class NewerReflection extends Show {
    protected static final class Nested implements Serializable {
        int value = 7;
    }

    interface Marker {}

    static Object walk(int depth, StackWalker walker) {
        if (depth > 0) return walk(depth - 1, walker);
        return walker.walk(all -> all.filter(frame -> !frame.getClassName().contains("0x"))
            .map(frame -> frame.getMethodName() + frame.getDescriptor() + frame.getByteCodeIndex() + frame.getLineNumber())
            .toList().hashCode());
    }

    static Object classesOnly() {
        Set<StackWalker.Option> options = EnumSet.of(StackWalker.Option.RETAIN_CLASS_REFERENCE);
        for (var option : StackWalker.Option.values()) if (option.name().equals("DROP_METHOD_INFO")) options.add(option);
        return StackWalker.getInstance(options).walk(all -> all.map(StackWalker.StackFrame::getDeclaringClass).toList());
    }

    public static Object caller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    public static Object trace() {
        return Arrays.toString(new Throwable().getStackTrace());
    }

    static Object roundTrip() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Nested());
        return ((Nested) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).value;
    }

    static Object traceOfAnother() throws Exception {
        Thread thread = Thread.ofPlatform().daemon().priority(3).start(() -> {
            for (;;) LockSupport.park();
        });
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.threadId());
        return Arrays.toString(thread.getStackTrace()) + info.isDaemon() + info.getPriority() + info.getThreadState();
    }

    static Object allocation() {
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long own = bean.getCurrentThreadAllocatedBytes();
        return own > 0 && bean.getTotalThreadAllocatedBytes() >= own;
    }

    public static void main(String[] args) throws Exception {
        Runnable lambda = () -> {};
        for (Class<?> type : List.of(int.class, void.class, int[].class, Nested.class, Nested[][].class, Marker.class,
                Object.class, Thread.State.class, NewerReflection.class, lambda.getClass())) {
            show(type.isHidden() ? "lambda" : type.getName(), () -> Arrays.asList(type.getModifiers(), new TreeSet<>(type.accessFlags()),
                type.isPrimitive(), type.isArray(), type.isInterface(), type.getSigners(),
                type.getProtectionDomain().getCodeSource() != null));
        }
        for (int depth : new int[] {0, 2, 3, 4, 18, 19, 20, 300}) show("walk " + depth, () -> walk(depth, StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)));
        show("classes only", NewerReflection::classesOnly);
        show("caller", () -> NewerReflection.class.getMethod("caller").invoke(null));
        show("lookup", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        show("trace", () -> NewerReflection.class.getMethod("trace").invoke(null));
        show("wrong receiver", () -> String.class.getMethod("length").invoke(1));
        show("wrong count", () -> String.class.getMethod("length").invoke("", 1));
        show("native, wrong receiver", () -> String.class.getMethod("intern").invoke(1));
        show("native, wrong count", () -> String.class.getMethod("intern").invoke("", 1));
        show("missing field", () -> {
            try {
                return MethodHandles.lookup().findGetter(Nested.class, "absent", String[].class);
            } catch (NoSuchFieldException e) {
                return e.getCause();
            }
        });
        show("interface proxy", () -> MethodHandleProxies.asInterfaceInstance(Comparable.class,
            MethodHandles.dropArguments(MethodHandles.constant(int.class, 3), 0, Object.class)).compareTo(null));
        show("serialized", NewerReflection::roundTrip);
        show("another thread", NewerReflection::traceOfAnother);
        show("allocation", NewerReflection::allocation);
        show("main thread", () -> Thread.currentThread());
        for (String name : List.of("java.vm.specification.version", "java.class.version", "java.library.path")) {
            show(name, () -> System.getProperty(name));
        }
    }
}
