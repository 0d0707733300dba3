import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Writes one method. Each instruction has a line of its own, so that a stack trace names the very one. */
final class Code {
    static final Type INT = Type.INT_TYPE;
    static final Type LONG = Type.LONG_TYPE;
    static final Type FLOAT = Type.FLOAT_TYPE;
    static final Type DOUBLE = Type.DOUBLE_TYPE;
    static final Type BOX = Type.getObjectType("Box");
    static final List<Type> NUMBERS = List.of(INT, LONG, FLOAT, DOUBLE);
    static final List<Type> VALUES = List.of(INT, LONG, FLOAT, DOUBLE, BOX);
    static final List<Type> STORED = List.of(
            Type.BOOLEAN_TYPE, Type.BYTE_TYPE, Type.CHAR_TYPE, Type.SHORT_TYPE, INT, LONG, FLOAT, DOUBLE, BOX);

    private static final MethodVisitor NOWHERE = new MethodVisitor(ASM9) {};

    final MethodVisitor method;
    /** Where each instruction starts. */
    final List<Label> starts = new ArrayList<>();
    /** Meanwhile instructions take their line numbers, but are not written. */
    boolean muted;

    Code(ClassWriter writer, int access, String name, String descriptor) {
        method = writer.visitMethod(access, name, descriptor, null, null);
        method.visitCode();
    }

    /** A class of version 49 may have subroutines, and one of version 52 has stack maps. */
    static ClassWriter newClass(int version, String name, String parent, String... interfaces) {
        ClassWriter writer = new ClassWriter(version == V1_5 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES);
        writer.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, parent, interfaces);
        writer.visitSource("Generated", null);
        Code constructor = new Code(writer, ACC_PUBLIC, "<init>", "()V");
        constructor.load(BOX, 0).call(INVOKESPECIAL, parent, "<init>", "()V").op(RETURN).end();
        return writer;
    }

    static void save(ClassWriter writer, Path folder, String name) throws IOException {
        Files.write(folder.resolve(name + ".class"), writer.toByteArray());
    }

    static boolean isReference(Type type) {
        return type.getSort() >= Type.ARRAY;
    }

    static Type arrayOf(Type element) {
        return Type.getType("[" + element.getDescriptor());
    }

    static Type onStack(Type type) {
        return type.getSort() != Type.VOID && type.getSort() < Type.INT ? INT : type;
    }

    static char letter(Type type) {
        return type.getDescriptor().charAt(0);
    }

    /** Box's ordinary field of this type. */
    static String fieldName(Type type) {
        return type.getSort() == Type.ARRAY ? "array" + letter(type.getElementType()) : "field" + letter(type);
    }

    MethodVisitor next() {
        Label start = here();
        starts.add(start);
        if (muted) {
            return NOWHERE;
        }
        method.visitLineNumber(starts.size(), start);
        return method;
    }

    Label here() {
        Label label = new Label();
        method.visitLabel(label);
        return label;
    }

    Code bind(Label label) {
        method.visitLabel(label);
        return this;
    }

    Code op(int opcode) {
        next().visitInsn(opcode);
        return this;
    }

    Code op(int opcode, Type type) {
        next().visitTypeInsn(opcode, type.getInternalName());
        return this;
    }

    Code load(Type type, int slot) {
        next().visitVarInsn(type.getOpcode(ILOAD), slot);
        return this;
    }

    Code store(Type type, int slot) {
        next().visitVarInsn(type.getOpcode(ISTORE), slot);
        return this;
    }

    Code increment(int slot, int amount) {
        next().visitIincInsn(slot, amount);
        return this;
    }

    Code jump(int opcode, Label target) {
        next().visitJumpInsn(opcode, target);
        return this;
    }

    Code field(int opcode, String name, Type type) {
        next().visitFieldInsn(opcode, "Box", name, type.getDescriptor());
        return this;
    }

    Code call(int opcode, String owner, String name, String descriptor) {
        next().visitMethodInsn(opcode, owner, name, descriptor, opcode == INVOKEINTERFACE);
        return this;
    }

    Code newArray(Type element) {
        if (isReference(element)) {
            return op(ANEWARRAY, element);
        }
        next().visitIntInsn(NEWARRAY, T_BOOLEAN + "ZCFDBSIJ".indexOf(letter(element)));
        return this;
    }

    /** Uses the shortest instruction for the value. */
    Code constant(Object value) {
        List<Object> shortForms = List.of(-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d);
        if (value == null) {
            op(ACONST_NULL);
        } else if (shortForms.contains(value)) {
            op(ICONST_M1 + shortForms.indexOf(value));
        } else if (value instanceof Integer number && number == number.shortValue()) {
            next().visitIntInsn(number == number.byteValue() ? BIPUSH : SIPUSH, number);
        } else {
            next().visitLdcInsn(value);
        }
        return this;
    }

    /** Between two of NUMBERS. */
    Code convert(Type from, Type to) {
        int source = NUMBERS.indexOf(from);
        int target = NUMBERS.indexOf(to);
        return source == target ? this : op(I2L + 3 * source + (target > source ? target - 1 : target));
    }

    Code log(Type type) {
        String parameter = isReference(type) ? "Ljava/lang/Object;" : onStack(type).getDescriptor();
        return call(INVOKESTATIC, "Log", "value", "(" + parameter + ")V");
    }

    Code logException() {
        return call(INVOKESTATIC, "Log", "caught", "(Ljava/lang/Throwable;)V");
    }

    /** Pushes 1 if the branch is taken, and otherwise 0. */
    Code branchToInt(int opcode) {
        Label taken = new Label();
        Label done = new Label();
        return jump(opcode, taken).constant(0).jump(GOTO, done).bind(taken).constant(1).bind(done);
    }

    void end() {
        method.visitMaxs(0, 0);
        method.visitEnd();
    }
}
