import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** A loader for generated classes, and the means to write them. ASM is given nothing to compute. */
final class Subject extends ClassLoader {
    static final String OBJECT = "java/lang/Object";

    interface Case {
        Object run() throws Throwable;
    }

    /** Prints the result or the error. With -Dtimes=true, the time that it took too. */
    static void report(String name, Case body) {
        long start = System.nanoTime();
        Object outcome;
        try {
            outcome = body.run();
        } catch (Throwable e) {
            Throwable error = e instanceof InvocationTargetException ? e.getCause() : e;
            boolean isRefusal = String.valueOf(error.getMessage()).contains("too intricate");
            outcome = error.getClass().getSimpleName() + (isRefusal ? ", too intricate" : "");
        }
        String time = Boolean.getBoolean("times") ? " in " + (System.nanoTime() - start) / 1_000_000 + " ms" : "";
        System.out.println(name + ": " + outcome + time);
    }

    /** Reports on a class whose `static int run(int)` has this code, and is called with 3. */
    static void reportMethod(String name, int version, int stack, Consumer<MethodVisitor> body) {
        ClassWriter writer = newClass(version, "Subject$", OBJECT);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
        body.accept(code);
        code.visitMaxs(stack, 65_535);
        byte[] bytes = writer.toByteArray();
        report(name, () -> run(new Subject().define(bytes)));
    }

    static Object run(Class<?> type) throws ReflectiveOperationException {
        return type.getMethod("run", int.class).invoke(null, 3);
    }

    static ClassWriter newClass(int version, String name, String parent, String... interfaces) {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, parent, interfaces);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(1, 1);
        return writer;
    }

    static void addMethod(ClassWriter writer, String name, String parameter, int result) {
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, name, "(" + parameter + ")I", null, null);
        code.visitLdcInsn(result);
        code.visitInsn(IRETURN);
        code.visitMaxs(1, 2);
    }

    static Label here(MethodVisitor code) {
        Label label = new Label();
        code.visitLabel(label);
        return label;
    }

    /** A test of the argument, both of whose ways lead to the next instruction. */
    static void branch(MethodVisitor code) {
        Label next = new Label();
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, next);
        code.visitLabel(next);
    }

    static void storeArray(MethodVisitor code, int local) {
        code.visitVarInsn(ILOAD, 0);
        code.visitIntInsn(NEWARRAY, T_INT);
        code.visitVarInsn(ASTORE, local);
    }

    /** The array must survive a collection. */
    static void returnLength(MethodVisitor code, int local) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        code.visitVarInsn(ALOAD, local);
        code.visitInsn(ARRAYLENGTH);
        code.visitInsn(IRETURN);
    }

    Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }

    Class<?> define(ClassWriter writer) {
        return define(writer.toByteArray());
    }
}
