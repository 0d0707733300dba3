import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Generates a class for 100 / (a - b), and calls it. The generator has a bug, for the tracer to find. */
public class Calc extends ClassLoader {
    static byte[] generate() {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC, "gen/Formula", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "eval", "(II)I", null, null);
        code.visitIntInsn(BIPUSH, 100);
        code.visitVarInsn(ILOAD, 0);
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(ISUB);
        code.visitInsn(IDIV);
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    public static void main(String[] arguments) throws Exception {
        byte[] bytes = generate();
        Class<?> formula = new Calc().defineClass("gen.Formula", bytes, 0, bytes.length);
        System.out.println(formula.getMethod("eval", int.class, int.class).invoke(null, 7, 2));
    }
}
