import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassDefinition;
import java.lang.invoke.MethodHandles;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Random expressions over locals, constants and a getter get hot. Then one of their calls redefines the getter, with
 * whatever is pending on the operand stack.
 */
public class RandomFolds {
    static ClassDefinition due;
    static int callsLeft;

    public static int call() {
        if (--callsLeft == 0) Agent.redefine(due);
        return 3;
    }

    static byte[] classWith(String name, long seed, String field) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V1_8, ACC_PUBLIC | ACC_FINAL, name, null, "java/lang/Object",
            new String[] {"java/util/function/LongUnaryOperator"});
        writer.visitField(ACC_PUBLIC, "old", "I", null, null);
        writer.visitField(ACC_PUBLIC, "fresh", "I", null, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "get", "()I", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitFieldInsn(GETFIELD, name, field, "I");
        code.visitInsn(IRETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "applyAsLong", "(J)J", null, null);
        code.visitVarInsn(LLOAD, 1);
        code.visitInsn(L2I);
        code.visitVarInsn(ISTORE, 3);
        new Expression(code, name, new Random(seed)).wide(6);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    record Expression(MethodVisitor code, String owner, Random random) {
        void wide(int depth) {
            switch (depth == 0 ? random.nextInt(2) : 2 + random.nextInt(4)) {
                case 0 -> code.visitVarInsn(LLOAD, 1);
                case 1 -> code.visitLdcInsn(random.nextLong());
                case 2 -> { narrow(depth - 1); code.visitInsn(I2L); }
                case 3 -> { wide(0); code.visitInsn(DUP2); wide(depth - 1); code.visitInsn(LSUB); code.visitInsn(LMUL); }
                default -> { wide(random.nextInt(depth)); wide(depth - 1); code.visitInsn(LSUB); }
            }
        }

        void narrow(int depth) {
            switch (depth == 0 ? random.nextInt(8) : 8 + random.nextInt(5)) {
                case 0 -> code.visitVarInsn(ILOAD, 3);
                case 1 -> code.visitIntInsn(SIPUSH, random.nextInt(-999, 999));
                case 2 -> { code.visitVarInsn(ILOAD, 3); code.visitIntInsn(BIPUSH, random.nextInt(99)); code.visitInsn(ISUB); }
                case 3 -> { code.visitVarInsn(ALOAD, 0); code.visitFieldInsn(GETFIELD, owner, "old", "I"); }
                case 4, 5 -> { code.visitVarInsn(ALOAD, 0); code.visitMethodInsn(INVOKEVIRTUAL, owner, "get", "()I", false); }
                case 6, 7 -> code.visitMethodInsn(INVOKESTATIC, "RandomFolds", "call", "()I", false);
                case 8 -> { narrow(0); code.visitInsn(DUP); narrow(depth - 1); code.visitInsn(ISUB); code.visitInsn(IMUL); }
                case 9 -> { narrow(depth - 1); code.visitInsn(DUP); code.visitVarInsn(ISTORE, 3); }
                default -> { narrow(random.nextInt(depth)); narrow(depth - 1); code.visitInsn(ISUB); }
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (int seed = 0; seed < Integer.parseInt(args[0]); seed++) {
            String name = "Made" + seed;
            Class<?> type = MethodHandles.lookup().defineClass(classWith(name, seed, "old"));
            LongUnaryOperator made = (LongUnaryOperator) type.getConstructor().newInstance();
            type.getField("old").setInt(made, 5);
            type.getField("fresh").setInt(made, 70_001);
            due = new ClassDefinition(type, classWith(name, seed, "fresh"));
            callsLeft = 0;
            for (int round = 0; round < 400; round++) made.applyAsLong(round);
            callsLeft = 1 + seed % 3;
            System.out.println(seed + ": " + made.applyAsLong(12_345) + " " + made.applyAsLong(6) + " " + made.applyAsLong(7));
        }
    }
}
