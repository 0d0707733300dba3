// flags: -Xint -Xss8m; also with: --hot-after=1
// Methods at the class file's limits: the longest code, the most locals, a deep stack, and many handlers.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

public class LargeMethods {
    static void run(String name, Consumer<MethodVisitor> body) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_5, ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
        body.accept(code);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        try {
            Class<?> defined = MethodHandles.lookup().defineClass(writer.toByteArray());
            System.out.println(name + " " + defined.getMethod("run", int.class).invoke(null, 3));
        } catch (InvocationTargetException e) {
            System.out.println(name + " " + e.getCause());
        }
    }

    static void collect(MethodVisitor code) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
    }

    static void newArray(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 0);
        code.visitIntInsn(NEWARRAY, T_INT);
    }

    public static void main(String[] args) throws Exception {
        run("Longest", code -> {
            code.visitVarInsn(ILOAD, 0);
            for (int i = 0; i < 32_766; i++) {
                code.visitVarInsn(ILOAD, 0);
                code.visitInsn(i % 3 == 0 ? IMUL : IADD);
            }
        });
        run("MostLocals", code -> {
            newArray(code);
            code.visitVarInsn(ASTORE, 65_534);
            collect(code);
            code.visitVarInsn(ALOAD, 65_534);
            code.visitInsn(ARRAYLENGTH);
        });
        run("DeepStack", code -> {
            newArray(code);
            code.visitVarInsn(ASTORE, 1);
            for (int i = 0; i < 15_000; i++) code.visitVarInsn(ALOAD, 1);
            collect(code);
            code.visitInsn(ICONST_0);
            for (int i = 0; i < 15_000; i++) {
                code.visitInsn(SWAP);
                code.visitInsn(ARRAYLENGTH);
                code.visitInsn(IADD);
            }
        });
        run("ManyHandlers", code -> {
            for (int i = 0; i < 3_000; i++) {
                Label start = new Label(), end = new Label(), next = new Label();
                code.visitTryCatchBlock(start, end, end, "java/lang/ArithmeticException");
                code.visitLabel(start);
                code.visitVarInsn(ILOAD, 0);
                code.visitInsn(i % 50 == 0 ? ICONST_0 : ICONST_1);
                code.visitInsn(IDIV);
                code.visitVarInsn(ISTORE, 0);
                code.visitJumpInsn(GOTO, next);
                code.visitLabel(end);
                code.visitInsn(POP);
                code.visitIincInsn(0, 1);
                code.visitLabel(next);
            }
            collect(code);
            code.visitVarInsn(ILOAD, 0);
        });
        run("HugeRecursion", code -> {
            code.visitVarInsn(ILOAD, 0);
            code.visitVarInsn(ISTORE, 40_000);
            code.visitVarInsn(ILOAD, 40_000);
            code.visitMethodInsn(INVOKESTATIC, "HugeRecursion", "run", "(I)I", false);
        });
    }
}
