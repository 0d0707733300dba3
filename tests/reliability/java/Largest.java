import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Valid classes that are large in two ways at once. Each gives 3. With -Dpercent=N they have that part of their size. */
public final class Largest {
    private static final int LAST_LOCAL = 65_534;
    private static final String[] SUPPLIER = {"java/util/function/IntSupplier"};

    private static int scaled(int count) {
        return count * Integer.getInteger("percent", 100) / 100;
    }

    /** Arrays in `count` locals, `step` apart, and then branches. */
    private static void localsAndBranches(String name, int count, int step, int branches) {
        for (int version : new int[] {V1_5, V1_8}) {
            Subject.reportMethod(name + (version == V1_5 ? ", inferred" : ", with stack maps"), version, 2, code -> {
                Object[] locals = new Object[count * step + 1];
                Arrays.fill(locals, TOP);
                locals[0] = INTEGER;
                Subject.storeArray(code, step);
                for (int local = step; local < locals.length; local += step) {
                    code.visitVarInsn(ALOAD, local == step ? step : local - step);
                    code.visitVarInsn(ASTORE, local);
                    locals[local] = "[I";
                }
                for (int i = 0; i < branches; i++) {
                    Subject.branch(code);
                    if (version == V1_8) {
                        code.visitFrame(i == 0 ? F_FULL : F_SAME, i == 0 ? locals.length : 0, locals, 0, null);
                    }
                }
                Subject.returnLength(code, count * step);
            });
        }
    }

    private static void inferred(String name, int stack, Consumer<MethodVisitor> body) {
        Subject.reportMethod(name, V1_5, stack, code -> {
            Subject.storeArray(code, LAST_LOCAL);
            body.accept(code);
            Subject.returnLength(code, LAST_LOCAL);
        });
    }

    private static void guard(MethodVisitor code, Label start, Label end) {
        Label handler = new Label();
        Label next = new Label();
        code.visitTryCatchBlock(start, end, handler, null);
        code.visitJumpInsn(GOTO, next);
        code.visitLabel(handler);
        code.visitInsn(POP);
        code.visitLabel(next);
    }

    private static void methods() {
        localsAndBranches("the last local and 16,000 branches", 1, LAST_LOCAL, scaled(16_000));
        localsAndBranches("255 scattered locals and 15,000 branches", 255, 256, scaled(15_000));
        localsAndBranches("4,000 locals and 8,000 branches", scaled(4_000), 1, scaled(8_000));
        inferred("a high local stored in each of 7,000 blocks", 1, code -> {
            for (int i = 0; i < scaled(7_000); i++) {
                code.visitInsn(ICONST_0);
                code.visitVarInsn(ISTORE, 1 + i * 9);
                Subject.branch(code);
            }
        });
        inferred("13,000 handlers", 1, code -> {
            for (int i = 0; i < scaled(13_000); i++) {
                Label start = Subject.here(code);
                code.visitInsn(NOP);
                guard(code, start, Subject.here(code));
            }
        });
        inferred("500 nested handlers", 1, code -> {
            Label start = Subject.here(code);
            for (int i = 0; i < scaled(500); i++) {
                Subject.branch(code);
                guard(code, start, Subject.here(code));
            }
        });
        inferred("500 values on the stack across 15,000 branches", 501, code -> {
            for (int i = 0; i < 500; i++) {
                code.visitVarInsn(ALOAD, LAST_LOCAL);
            }
            for (int i = 0; i < scaled(15_000); i++) {
                Subject.branch(code);
            }
        });
        inferred("10,000 calls of a subroutine", 1, code -> {
            Label subroutine = new Label();
            Label end = new Label();
            for (int i = 0; i < scaled(10_000); i++) {
                code.visitJumpInsn(JSR, subroutine);
            }
            code.visitJumpInsn(GOTO, end);
            code.visitLabel(subroutine);
            code.visitVarInsn(ASTORE, 1);
            code.visitVarInsn(RET, 1);
            code.visitLabel(end);
        });
    }

    private static int ask(Class<?> type) throws ReflectiveOperationException {
        return ((IntSupplier) type.getConstructor().newInstance()).getAsInt();
    }

    private static void wideClasses() {
        ClassWriter parent = Subject.newClass(V1_8, "Parent", Subject.OBJECT, SUPPLIER);
        ClassWriter child = Subject.newClass(V1_8, "Child", "Parent");
        for (int i = 0; i < scaled(60_000); i++) {
            String type = "[".repeat(i % 250) + "I";
            parent.visitField(ACC_PUBLIC, "f" + i / 250, type, null, null);
            Subject.addMethod(parent, "m" + i / 250, type, 0);
            Subject.addMethod(child, "m" + i / 250, type, 0);
        }
        Subject.addMethod(child, "getAsInt", "", 3);
        byte[][] files = {parent.toByteArray(), child.toByteArray()};
        Subject.report("60,000 fields, and 60,000 methods overridden", () -> {
            Subject loader = new Subject();
            loader.define(files[0]);
            return ask(loader.define(files[1]));
        });
    }

    private static Object deepClasses() throws ReflectiveOperationException {
        Subject loader = new Subject();
        Class<?> type = Object.class;
        for (int i = 0; i < scaled(3_000); i++) {
            ClassWriter writer = Subject.newClass(V1_8, "C" + i, type.getName().replace('.', '/'), SUPPLIER);
            Subject.addMethod(writer, i == 0 ? "getAsInt" : "m" + i, "", 3);
            type = loader.define(writer);
        }
        return ask(type);
    }

    /** Each interface extends all those of the level below, so the paths to the first multiply. */
    private static Object interfaces(int levels, int width) throws ReflectiveOperationException {
        Subject loader = new Subject();
        String[] below = SUPPLIER;
        for (int level = 0; level < levels; level++) {
            String[] names = new String[width];
            for (int i = 0; i < width; i++) {
                ClassWriter writer = new ClassWriter(0);
                names[i] = "I" + level + "_" + i;
                writer.visit(V1_8, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, names[i], null, Subject.OBJECT, below);
                Subject.addMethod(writer, level + i == 0 ? "getAsInt" : names[i], "", 3);
                loader.define(writer);
            }
            below = names;
        }
        return ask(loader.define(Subject.newClass(V1_8, "Top", Subject.OBJECT, below)));
    }

    private static void dimensions() {
        Subject.reportMethod("255 dimensions", V1_8, 255, code -> {
            for (int i = 0; i < 255; i++) {
                code.visitInsn(i == 254 ? ICONST_3 : ICONST_1);
            }
            code.visitMultiANewArrayInsn("[".repeat(255) + "Ljava/lang/String;", 255);
            code.visitTypeInsn(CHECKCAST, "[".repeat(255) + "Ljava/lang/Comparable;");
            for (int i = 0; i < 254; i++) {
                code.visitInsn(ICONST_0);
                code.visitInsn(AALOAD);
            }
            code.visitVarInsn(ASTORE, 1);
            Subject.returnLength(code, 1);
        });
        Subject.report("255 dimensions by reflection",
                () -> Array.getLength(Array.newInstance(Array.newInstance(int.class, new int[254]).getClass(), 3)));
    }

    public static void main(String[] arguments) {
        methods();
        wideClasses();
        Subject.report("3,000 superclasses", Largest::deepClasses);
        Subject.report("3,000 superinterfaces", () -> interfaces(scaled(3_000), 1));
        Subject.report("a lattice of interfaces, 200 deep", () -> interfaces(scaled(200), 3));
        dimensions();
    }
}
