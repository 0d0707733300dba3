import static org.objectweb.asm.Opcodes.*;

import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import sun.misc.Unsafe;

/** Exhaustion KIND takes all there is of something, prints the error, gives it back, and shows that the VM goes on. */
public final class Exhaustion {
    /** All of the native memory, even the crumbs, as a list of blocks. */
    private static final class Hoard {
        private final Unsafe unsafe;
        private long newest;
        OutOfMemoryError error;

        Hoard() throws ReflectiveOperationException {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            unsafe = (Unsafe) field.get(null);
            add(16);
            giveBack();
        }

        private void add(long size) {
            long block = unsafe.allocateMemory(size);
            unsafe.putLong(block, newest);
            newest = block;
        }

        void take() {
            for (long size = 1 << 26; size >= 16; size /= 4) {
                try {
                    while (true) {
                        add(size);
                    }
                } catch (OutOfMemoryError e) {
                    error = e;
                }
            }
        }

        void giveBack() {
            while (newest != 0) {
                long block = newest;
                newest = unsafe.getLong(block);
                unsafe.freeMemory(block);
            }
        }
    }

    /** Needs a collection, and code that has never run. */
    private static void memory() throws ReflectiveOperationException {
        Hoard hoard = new Hoard();
        hoard.take();
        System.gc();
        System.out.println(new PriorityQueue<>(List.of(hoard.error.getClass().getName())).peek());
        hoard.giveBack();
    }

    /** A long method: {@code x += 3000; return x < 0 ? -1 : x}. */
    private static IntUnaryOperator newLongMethod() throws ReflectiveOperationException {
        ClassWriter writer = Subject.newClass(V1_5, "Lengthy", Subject.OBJECT, "java/util/function/IntUnaryOperator");
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "applyAsInt", "(I)I", null, null);
        for (int i = 0; i < 3_000; i++) {
            code.visitIincInsn(1, 1);
        }
        Label negative = new Label();
        code.visitVarInsn(ILOAD, 1);
        code.visitJumpInsn(IFLT, negative);
        code.visitVarInsn(ILOAD, 1);
        code.visitInsn(IRETURN);
        code.visitLabel(negative);
        code.visitInsn(ICONST_M1);
        code.visitInsn(IRETURN);
        code.visitMaxs(1, 2);
        return (IntUnaryOperator) new Subject().define(writer).getConstructor().newInstance();
    }

    /** Compiled code takes a path that it left out, after the VM has spent the first of its reserves. */
    private static void traps() throws ReflectiveOperationException {
        IntUnaryOperator[] methods = {newLongMethod(), newLongMethod()};
        Hoard hoard = new Hoard();
        int sum = 0;
        for (int round = 0; round <= 8_000; round++) {
            boolean isLast = round == 8_000;
            for (IntUnaryOperator method : methods) {
                if (isLast) {
                    hoard.take();
                }
                sum += method.applyAsInt(isLast ? -4_000 : -3_000);
            }
        }
        hoard.giveBack();
        System.out.println(sum);
    }

    private static void classes() {
        ClassWriter writer = Subject.newClass(V1_8, "Bulky", Subject.OBJECT);
        for (int i = 0; i < 2_000; i++) {
            Subject.addMethod(writer, "m" + i, "", 0);
        }
        byte[] bytes = writer.toByteArray();
        List<Class<?>> kept = new ArrayList<>();
        try {
            while (true) {
                kept.add(new Subject().define(bytes));
            }
        } catch (OutOfMemoryError e) {
            kept.clear();
            System.gc();
            System.out.println(e);
        }
        new Subject().define(bytes);
    }

    private static void threads() throws InterruptedException {
        CountDownLatch end = new CountDownLatch(1);
        List<Thread> started = new ArrayList<>();
        try {
            while (true) {
                Thread thread = new Thread(() -> {
                    try {
                        end.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                });
                thread.start();
                started.add(thread);
            }
        } catch (OutOfMemoryError e) {
            System.gc();
            System.out.println(e);
        }
        end.countDown();
        for (Thread thread : started) {
            thread.join();
        }
    }

    private static void descriptors() throws IOException {
        List<FileInputStream> open = new ArrayList<>();
        try {
            while (true) {
                open.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException e) {
            System.gc();
            System.out.println(String.format("%s", e));
        }
        for (FileInputStream file : open) {
            file.close();
        }
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "memory" -> memory();
            case "traps" -> traps();
            case "classes" -> classes();
            case "threads" -> threads();
            default -> descriptors();
        }
        System.out.println("afterwards " + IntStream.range(0, 100).mapToObj(Integer::toString).distinct().count());
    }
}
