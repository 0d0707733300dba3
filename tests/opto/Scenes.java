import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import sun.misc.Unsafe;

/** Scenes NAME runs the method of that name. The tests make a method hot at 1,600 calls, and a loop at 10,000 rounds. */
public final class Scenes implements Opcodes {
    static class Base {
        int answer() {
            return 1;
        }
    }

    static final class Derived extends Base {
        @Override
        int answer() {
            return 2;
        }
    }

    private int[] array = new int[1];

    static int square(int x) {
        return x * x;
    }

    static void sum() {
        long sum = 0;
        for (int i = 0; i < 56_000; i++) {
            sum += square(i % 1000);
        }
        report("sum", sum);
    }

    static void swallow(long number, double real) {}

    static void mix(long x) {
        swallow(x * x, Math.sqrt(x));
    }

    static int polynomial(int x) {
        return ((x * 3 + 5) * x + 7) * x + 11;
    }

    static int seldom(int x) {
        return x % 200 == 0 ? polynomial(x) : x;
    }

    static void consume() {
        for (int i = 0; i < 3000; i++) {
            mix(seldom(i));
        }
    }

    static void report(String name, Object value) {
        System.out.println(name.concat(" ").concat(value.toString()));
    }

    static void background() throws InterruptedException {
        while (ManagementFactory.getCompilationMXBean().getTotalCompilationTime() == 0) {
            for (int i = 0; i < 10_000; i++) {
                String.format("%d", i);
            }
        }
        System.out.println(System.getProperty("java.vm.info") + ", and the compiler has run");
    }

    static int sign(int x) {
        return x < 0 ? -1 : 1;
    }

    static void surprise() {
        for (int i = 3000; i > -3000; i--) {
            sign(i);
        }
        System.gc();
    }

    static int ask(Base base) {
        return base.answer();
    }

    static void override() {
        for (int i = 0; i < 3000; i++) {
            ask(new Base());
        }
        report("answer", ask(new Derived()));
    }

    /** Old.getAsInt() returns 7, by way of a subroutine if that is wanted. */
    static byte[] supplierClass(boolean withSubroutine) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, "Old", null, "java/lang/Object", new String[] {"java/util/function/IntSupplier"});
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "getAsInt", "()I", null, null);
        Label subroutine = new Label();
        if (withSubroutine) {
            code.visitJumpInsn(JSR, subroutine);
        }
        code.visitIntInsn(BIPUSH, 7);
        code.visitInsn(IRETURN);
        if (withSubroutine) {
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 1);
            code.visitVarInsn(RET, 1);
        }
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static int supply(IntSupplier supplier) {
        return supplier.getAsInt();
    }

    static int supplyOften(Class<?> type, int times) throws ReflectiveOperationException {
        IntSupplier supplier = (IntSupplier) type.getConstructor().newInstance();
        int total = 0;
        for (int i = 0; i < times; i++) {
            total += supply(supplier);
        }
        return total;
    }

    static void subroutine() throws ReflectiveOperationException {
        report("total", supplyOften(MethodHandles.lookup().defineClass(supplierClass(true)), 10_000));
    }

    static void unload() throws ReflectiveOperationException {
        WeakReference<Class<?>> type =
                new WeakReference<>(MethodHandles.lookup().defineHiddenClass(supplierClass(false), true).lookupClass());
        supplyOften(type.get(), 3000);
        System.gc();
        report("unloaded", type.get() == null);
    }

    /** Making an abstract class can never be compiled. */
    static void missing() {
        new Abstracted();
    }

    static void hopeless() throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(V17, ACC_ABSTRACT, "Abstracted", null, "java/lang/Object", null);
        MethodHandles.lookup().defineClass(writer.toByteArray());
        for (int i = 0; i < 40_000; i++) {
            try {
                missing();
                throw new AssertionError();
            } catch (InstantiationError expected) {
                continue;
            }
        }
    }

    static int inPhase(int phase, int x) {
        return switch (phase) {
            case 0 -> new Base() {}.answer() + x * 2;
            case 1 -> new Base() {}.answer() + x * 3;
            case 2 -> new Base() {}.answer() + x * 4;
            case 3 -> new Base() {}.answer() + x * 5;
            case 4 -> new Base() {}.answer() + x * 6;
            case 5 -> new Base() {}.answer() + x * 7;
            case 6 -> new Base() {}.answer() + x * 8;
            case 7 -> new Base() {}.answer() + x * 9;
            case 8 -> new Base() {}.answer() + x * 10;
            case 9 -> new Base() {}.answer() + x * 11;
            case 10 -> new Base() {}.answer() + x * 12;
            case 11 -> new Base() {}.answer() + x * 13;
            case 12 -> new Base() {}.answer() + x * 14;
            case 13 -> new Base() {}.answer() + x * 15;
            case 14 -> new Base() {}.answer() + x * 16;
            case 15 -> new Base() {}.answer() + x * 17;
            case 16 -> new Base() {}.answer() + x * 18;
            case 17 -> new Base() {}.answer() + x * 19;
            case 18 -> new Base() {}.answer() + x * 20;
            default -> new Base() {}.answer();
        };
    }

    static void phases() {
        int x = 0;
        for (int phase = 0; phase < 20; phase++) {
            for (int i = 0; i < 10_000; i++) x = inPhase(phase, x);
        }
    }

    static long sumOfBoxes(List<Integer> numbers, long start) {
        Long sum = start;
        for (int number : numbers) sum += Optional.of(number).map(each -> each * 1000).orElse(0);
        return sum + 1;
    }

    static void garbage() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Integer> numbers = new ArrayList<>(List.of(1, 2, 300));
        long before = 0;
        for (int i = 0; i < 60_000; i++) {
            if (i == 30_000) before = threads.getCurrentThreadAllocatedBytes();
            sumOfBoxes(numbers, i % 200);
        }
        System.out.println("bytes for each call: " + (threads.getCurrentThreadAllocatedBytes() - before) / 30_000);
    }

    static long peek(ByteBuffer buffer, int index) {
        buffer.put(index, (byte) 7);
        return buffer.getLong(index);
    }

    static void mapping() throws IOException {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapped", null), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 20).order(ByteOrder.LITTLE_ENDIAN);
            long total = 0;
            for (int i = 0; i < 10_000; i++) {
                total += peek(buffer, i * 8);
            }
            file.truncate(8);
            int errors = 0;
            for (int i = 0; i < 4000; i++) {
                try {
                    total += peek(buffer, i % 2 << 19);
                } catch (InternalError expected) {
                    errors++;
                }
            }
            report("total", total);
            report("errors", errors);
        }
    }

    static void pid() {
        for (int i = 0; i < 3000; i++) {
            square(i);
        }
        System.out.print(ProcessHandle.current().pid());
    }

    static int length(int[] array) {
        return array.length;
    }

    /** The reference leads into the gap before the first object. */
    static void crash() throws ReflectiveOperationException {
        Scenes holder = new Scenes();
        for (int i = 0; i < 3000; i++) {
            length(holder.array);
        }
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        unsafe.putInt(holder, unsafe.objectFieldOffset(Scenes.class.getDeclaredField("array")), 1);
        length(holder.array);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Scenes.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
}

/** Scenes.hopeless() defines another class of this name first. */
class Abstracted {}
