import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.atomic.*;

/** Calls down to C and up again, with each way that the calling convention has of passing a value. */
public class ForeignCalls extends Show {
    static final Linker linker = Linker.nativeLinker();
    static final SymbolLookup library = SymbolLookup.libraryLookup(Path.of(System.getProperty("library")), Arena.global());
    static final Arena arena = Arena.global();
    static final FunctionDescriptor many = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT, JAVA_SHORT, JAVA_DOUBLE,
        JAVA_CHAR, JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE, JAVA_LONG, JAVA_FLOAT, JAVA_BOOLEAN, JAVA_DOUBLE, JAVA_BYTE, JAVA_FLOAT,
        JAVA_LONG, JAVA_DOUBLE, JAVA_SHORT, JAVA_FLOAT, JAVA_DOUBLE);
    static final FunctionDescriptor intToInt = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    static final MethodHandle apply = function("apply", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return linker.downcallHandle(library.find(name).or(() -> linker.defaultLookup().find(name)).get(), type, options);
    }

    static MethodHandle method(String name, FunctionDescriptor type) throws Exception {
        return MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType());
    }

    static void scalars() throws Throwable {
        MethodHandle weigh = function("weigh", many);
        System.out.println(weigh.invoke((byte) -1, 2.5f, (short) -3, 4.5, '\ufffe', 6.5f, -7, 8.5, -9L, 10.5f, true, 12.5,
            (byte) -13, 14.5f, 15L, 16.5, (short) -17, 18.5f, 19.5));
        MethodHandle print = MethodHandles.lookup()
            .findStatic(ForeignCalls.class, "printAll", MethodType.methodType(double.class, Object[].class))
            .asCollector(Object[].class, 19).asType(many.toMethodType());
        for (MethodHandle target : List.of(weigh, print)) {
            System.out.println(function("call_with_many", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS))
                .invoke(linker.upcallStub(target, many, arena)));
        }
        System.out.println(function("low_byte", FunctionDescriptor.of(JAVA_BYTE, JAVA_LONG)).invoke(0x1234_5678_9abcL));
        System.out.println(function("halve", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT)).invoke(-7f));
    }

    static double printAll(Object[] values) {
        System.out.println(Arrays.stream(values).map(v -> v instanceof Character c ? (Object) (int) c : v).toList());
        return -0.25;
    }

    static void structure(String name, String through, MemoryLayout... members) throws Throwable {
        StructLayout layout = MemoryLayout.structLayout(members);
        MemorySegment value = arena.allocate(layout);
        for (int i = 0; i < layout.byteSize(); i++) value.set(JAVA_BYTE, i, (byte) (i + 33));
        FunctionDescriptor type = FunctionDescriptor.of(layout, layout);
        MethodHandle direct = function(name, type);
        MemorySegment stub = linker.upcallStub(direct.bindTo(arena), type, arena);
        MethodHandle thrice = function(through, FunctionDescriptor.of(layout, ADDRESS, layout));
        for (Object result : List.of(direct.invoke(arena, value), thrice.invoke(arena, stub, value))) {
            System.out.println(name + " " + HexFormat.of().formatHex(((MemorySegment) result).toArray(JAVA_BYTE)));
        }
    }

    static void variadic(int pairs) throws Throwable {
        FunctionDescriptor type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT);
        List<Object> values = new ArrayList<>(List.of(pairs));
        for (int i = 0; i < pairs; i++) {
            type = type.appendArgumentLayouts(JAVA_INT, JAVA_DOUBLE);
            values.addAll(List.of(-i, i + 0.5));
        }
        System.out.println(function("sum_pairs", type, Linker.Option.firstVariadicArg(1)).invokeWithArguments(values));
    }

    static void errno() throws Throwable {
        MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
        MethodHandle fail = function("fail_with", intToInt, Linker.Option.captureCallState("errno"));
        System.out.println(fail.invoke(state, 42) + " errno " + state.get(JAVA_INT, 0));
    }

    static int compare(MemorySegment left, MemorySegment right) {
        return Integer.compare(left.get(JAVA_INT, 0), right.get(JAVA_INT, 0));
    }

    static void sort() throws Throwable {
        AddressLayout pointer = ADDRESS.withTargetLayout(JAVA_INT);
        FunctionDescriptor order = FunctionDescriptor.of(JAVA_INT, pointer, pointer);
        int[] numbers = new Random(1).ints(20, -99, 99).toArray();
        MemorySegment array = arena.allocate(4L * numbers.length, 4).copyFrom(MemorySegment.ofArray(numbers));
        function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
            .invoke(array, (long) numbers.length, 4L, linker.upcallStub(method("compare", order), order, arena));
        System.out.println(Arrays.toString(array.toArray(JAVA_INT)));
    }

    static MemorySegment descent;

    /** Objects move while C frames lie between the Java ones. */
    static int descend(int depth) throws Throwable {
        int[] kept = {depth};
        if (depth > 0) return (int) apply.invokeExact(descent, depth - 1) + kept[0];
        System.gc();
        System.out.println(Arrays.stream(new Throwable().getStackTrace()).limit(4).map(StackTraceElement::getMethodName).toList());
        return 0;
    }

    static int descendSafely(int depth) {
        try {
            return descend(depth);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    static Thread foreign;

    static MemorySegment onForeignThread(MemorySegment argument) {
        foreign = Thread.currentThread();
        System.out.println("daemon " + foreign.isDaemon() + " in " + foreign.getThreadGroup().getName());
        return MemorySegment.ofAddress(argument.address() + 1);
    }

    static void foreignThread() throws Throwable {
        FunctionDescriptor body = FunctionDescriptor.of(ADDRESS, ADDRESS);
        Object result = function("on_new_thread", FunctionDescriptor.of(ADDRESS, ADDRESS, ADDRESS))
            .invoke(linker.upcallStub(method("onForeignThread", body), body, arena), MemorySegment.ofAddress(41));
        System.out.println(((MemorySegment) result).address() + " " + foreign.getState());
    }

    /** Many are alive at once, and then as many take their places. */
    static void manyStubs() throws Throwable {
        MethodHandle add = MethodHandles.lookup().findStatic(Integer.class, "sum", MethodType.methodType(int.class, int.class, int.class));
        long sum = 0;
        for (int round = 0; round < 3; round++) {
            try (Arena stubs = Arena.ofConfined()) {
                List<MemorySegment> made = new ArrayList<>();
                for (int i = 0; i < 300; i++) made.add(linker.upcallStub(MethodHandles.insertArguments(add, 0, i * round), intToInt, stubs));
                for (MemorySegment stub : made) sum = 31 * sum + (int) apply.invokeExact(stub, 5);
            }
        }
        System.out.println(sum);
    }

    /** The memory is large enough to be unmapped, so a late access would crash. */
    static void closeWhileInUse() throws Exception {
        for (int round = 0; round < 5; round++) {
            Arena shared = Arena.ofShared();
            MemorySegment memory = shared.allocate(1 << 20);
            AtomicLong reads = new AtomicLong();
            Thread reader = Thread.ofPlatform().start(() -> show("read", () -> {
                for (;;) reads.addAndGet(1 + memory.get(JAVA_LONG, 1 << 19));
            }));
            while (reads.get() < 1000) Thread.yield();
            // Java 21 may refuse while an access is under way.
            while (shared.scope().isAlive()) {
                try {
                    shared.close();
                } catch (IllegalStateException e) {
                    continue;
                }
            }
            reader.join();
        }
    }

    static int explode(int value) {
        throw new IllegalStateException("in an upcall");
    }

    public static void main(String[] args) throws Throwable {
        scalars();
        structure("swap_ints", "through_ints", JAVA_LONG, JAVA_LONG);
        structure("swap_reals", "through_reals", JAVA_DOUBLE, JAVA_DOUBLE);
        structure("double_mixed", "through_mixed", JAVA_FLOAT, JAVA_INT, JAVA_DOUBLE);
        structure("reverse_large", "through_large", JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        for (int pairs : new int[] {0, 3, 12}) variadic(pairs);
        errno();
        sort();
        descent = linker.upcallStub(method("descendSafely", intToInt), intToInt, arena);
        System.out.println(descend(20));
        foreignThread();
        manyStubs();
        closeWhileInUse();
        // C cannot take an exception, so the process ends.
        apply.invoke(linker.upcallStub(method("explode", intToInt), intToInt, arena), 0);
        System.out.println("still running");
    }
}
