import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Classes that are built to take an analysis hours, gigabytes or all of its stack. */
public final class Hostile {
    public static int first(MethodHandles.Lookup lookup, String name, Class<?> type, int value) {
        return value;
    }

    private static Label[] labels(int count) {
        Label[] labels = new Label[count];
        java.util.Arrays.setAll(labels, i -> new Label());
        return labels;
    }

    private static void returnArgument(MethodVisitor code) {
        code.visitVarInsn(ILOAD, 0);
        code.visitInsn(IRETURN);
    }

    /** Each level calls the next `calls` times, and the last is `padding` bytes long. */
    private static void subroutines(String name, int depth, int calls, int padding) {
        Subject.reportMethod(name, V1_5, 1, code -> {
            Label[] entries = labels(depth);
            code.visitJumpInsn(JSR, entries[0]);
            returnArgument(code);
            for (int level = 0; level < depth; level++) {
                code.visitLabel(entries[level]);
                code.visitVarInsn(ASTORE, 1 + level);
                for (int i = 0; i < (level + 1 < depth ? calls : padding); i++) {
                    if (level + 1 < depth) {
                        code.visitJumpInsn(JSR, entries[level + 1]);
                    } else {
                        code.visitInsn(NOP);
                    }
                }
                code.visitVarInsn(RET, 1 + level);
            }
        });
    }

    /** Each round of the loop carries a new type one local further. */
    private static void chainOfCopies(MethodVisitor code) {
        int count = 2_400;
        for (int local = 1; local <= count; local++) {
            code.visitInsn(ACONST_NULL);
            code.visitVarInsn(ASTORE, local);
        }
        Label top = Subject.here(code);
        for (int local = count; local > 1; local--) {
            code.visitVarInsn(ALOAD, local - 1);
            code.visitVarInsn(ASTORE, local);
            Subject.branch(code);
        }
        Subject.storeArray(code, 1);
        code.visitVarInsn(ILOAD, 0);
        code.visitJumpInsn(IFEQ, top);
        returnArgument(code);
    }

    /** The stack maps are trivial, but each sweep of a flow analysis carries a change only one block back. */
    private static void chainOfStores(MethodVisitor code) {
        int count = 4_000;
        for (int local = 1; local <= count; local++) {
            code.visitInsn(ICONST_0);
            code.visitVarInsn(ISTORE, local);
        }
        Label previous = null;
        for (int local = 1; local <= count; local++) {
            Label block = Subject.here(code);
            code.visitFrame(F_SAME, 0, null, 0, null);
            code.visitInsn(FCONST_0);
            code.visitVarInsn(FSTORE, local);
            code.visitVarInsn(ILOAD, 0);
            code.visitJumpInsn(IFEQ, previous != null ? previous : block);
            previous = block;
        }
        returnArgument(code);
    }

    private static void handlersOverBranches(MethodVisitor code) {
        Label start = Subject.here(code);
        for (int i = 0; i < 16_000; i++) {
            Subject.branch(code);
        }
        returnArgument(code);
        Label end = Subject.here(code);
        code.visitInsn(ATHROW);
        for (int i = 0; i < 65_535; i++) {
            code.visitTryCatchBlock(start, end, end, null);
        }
    }

    private static void stackOverBranches(MethodVisitor code) {
        for (int i = 0; i < 32_000; i++) {
            code.visitInsn(ICONST_0);
        }
        for (int i = 0; i < 8_000; i++) {
            Subject.branch(code);
        }
        returnArgument(code);
    }

    /** The exception's message asks where the null came from. */
    private static void backwardJumpsToNull(MethodVisitor code) {
        Label[] blocks = labels(10_000);
        code.visitJumpInsn(GOTO, blocks[blocks.length - 1]);
        code.visitLabel(blocks[0]);
        code.visitInsn(ACONST_NULL);
        code.visitInsn(ATHROW);
        for (int i = 1; i < blocks.length; i++) {
            code.visitLabel(blocks[i]);
            code.visitJumpInsn(GOTO, blocks[i - 1]);
        }
    }

    private static Object nestedAnnotations() {
        ClassWriter writer = Subject.newClass(V1_8, "Annotated", Subject.OBJECT);
        AnnotationVisitor[] open = new AnnotationVisitor[200_000];
        open[0] = writer.visitAnnotation("Ljava/lang/Deprecated;", true);
        for (int i = 1; i < open.length; i++) {
            open[i] = open[i - 1].visitAnnotation("since", "Ljava/lang/Deprecated;");
        }
        for (AnnotationVisitor annotation : open) {
            annotation.visitEnd();
        }
        return new Subject().define(writer).getAnnotations().length;
    }

    /** A constant whose argument is another, whose argument is the first. */
    private static Object cycleOfConstants() throws ReflectiveOperationException {
        Handle first = new Handle(H_INVOKESTATIC, "Hostile", "first",
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;I)I", false);
        ConstantDynamic outer = new ConstantDynamic("outer", "I", first, new ConstantDynamic("inner", "I", first, 1));
        ClassWriter writer = Subject.newClass(V11, "Cycle", Subject.OBJECT);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "(I)I", null, null);
        code.visitLdcInsn(outer);
        code.visitInsn(IRETURN);
        code.visitMaxs(1, 1);
        int index = writer.newConst(outer);
        byte[] bytes = writer.toByteArray();
        bytes[bytes.length - 7] = (byte) index; // The file ends with the two bootstrap methods, of six bytes each.
        return Subject.run(new Subject().define(bytes));
    }

    private static Object endlessSuperclasses() throws ClassNotFoundException {
        return new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                byte[] bytes = Subject.newClass(V1_8, name, "C" + (Integer.parseInt(name.substring(1)) + 1)).toByteArray();
                return defineClass(name, bytes, 0, bytes.length);
            }
        }.loadClass("C0");
    }

    public static void main(String[] arguments) {
        subroutines("subroutines that double 40 times", 40, 2, 1);
        subroutines("subroutines 5,000 deep", 5_000, 1, 1);
        subroutines("5,000 calls of a long subroutine", 2, 5_000, 45_000);
        Subject.reportMethod("a chain of copies", V1_5, 1, Hostile::chainOfCopies);
        Subject.reportMethod("a chain of stores", V1_8, 1, Hostile::chainOfStores);
        Subject.reportMethod("65,535 handlers over 16,000 branches", V1_5, 1, Hostile::handlersOverBranches);
        Subject.reportMethod("32,000 values over 8,000 branches", V1_5, 32_001, Hostile::stackOverBranches);
        Subject.reportMethod("10,000 backward jumps to a null", V1_5, 1, Hostile::backwardJumpsToNull);
        Subject.report("nested annotations", Hostile::nestedAnnotations);
        Subject.report("a cycle of dynamic constants", Hostile::cycleOfConstants);
        Subject.report("endless superclasses", Hostile::endlessSuperclasses);
        Subject.report("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }
}
