import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.*;

/** The wording of the errors that mismatched libraries cause, which programs print and their tests compare. */
public class LinkageMessages {
    static final String OBJECT = "java/lang/Object";
    static final int CLASS = ACC_PUBLIC, ABSTRACT = ACC_PUBLIC | ACC_ABSTRACT, INTERFACE = ABSTRACT | ACC_INTERFACE;
    static final int NO_METHOD = -1, STATIC = ACC_PUBLIC | ACC_STATIC;

    /** A few types, each with at most the method `void m()`. C is the receiver. */
    static class World extends ClassLoader {
        final Map<String, byte[]> files = new HashMap<>();

        World() { super("world", null); }

        @Override protected Class<?> findClass(String name) {
            return defineClass(name, files.get(name), 0, files.get(name).length);
        }

        World with(int flags, String name, int methodFlags, String superName, String... interfaces) {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V17, flags, name, null, superName, interfaces);
            if (flags != INTERFACE) {
                MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
                constructor.visitVarInsn(ALOAD, 0);
                constructor.visitMethodInsn(INVOKESPECIAL, superName, "<init>", "()V", false);
                finish(constructor);
            }
            if (methodFlags != NO_METHOD) {
                MethodVisitor method = writer.visitMethod(methodFlags, "m", "()V", null, null);
                if ((methodFlags & ACC_ABSTRACT) == 0) finish(method);
            }
            files.put(name, writer.toByteArray());
            return this;
        }

        static void finish(MethodVisitor code) {
            code.visitInsn(RETURN);
            code.visitMaxs(0, 0);
        }

        void call(int opcode, String owner, boolean asInterface) throws Exception { call("C", opcode, owner, asInterface); }

        void call(String receiver, int opcode, String owner, boolean asInterface) throws Exception {
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V17, CLASS, "Caller", null, OBJECT, null);
            MethodVisitor code = writer.visitMethod(STATIC, "run", "()V", null, null);
            if (opcode != INVOKESTATIC) {
                code.visitTypeInsn(NEW, receiver);
                code.visitInsn(DUP);
                code.visitMethodInsn(INVOKESPECIAL, receiver, "<init>", "()V", false);
            }
            code.visitMethodInsn(opcode, owner, "m", "()V", asInterface);
            finish(code);
            files.put("Caller", writer.toByteArray());
            try {
                loadClass("Caller").getMethod("run").invoke(null);
                System.out.println("linked");
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause().toString().replaceAll(" @\\w+", ""));
            }
        }
    }

    static World with(int flags, String name, int methodFlags) { return new World().with(flags, name, methodFlags, OBJECT); }

    public static void main(String[] args) throws Exception {
        with(ABSTRACT, "A", ABSTRACT).with(CLASS, "C", NO_METHOD, "A").call(INVOKEVIRTUAL, "A", false);
        with(CLASS, "A", ACC_PUBLIC).with(ABSTRACT, "B", ABSTRACT, "A").with(CLASS, "C", NO_METHOD, "B")
            .call(INVOKEVIRTUAL, "A", false);
        with(INTERFACE, "I", ABSTRACT).with(ABSTRACT, "B", ABSTRACT, OBJECT, "I").with(CLASS, "C", NO_METHOD, "B")
            .call(INVOKEINTERFACE, "I", true);
        for (boolean throughInterface : new boolean[] {true, false}) {
            int opcode = throughInterface ? INVOKEINTERFACE : INVOKEVIRTUAL;
            String owner = throughInterface ? "I" : "C";
            with(INTERFACE, "I", ABSTRACT).with(CLASS, "C", NO_METHOD, OBJECT, "I").call(opcode, owner, throughInterface);
            with(INTERFACE, "I", ACC_PUBLIC).with(INTERFACE, "J", ACC_PUBLIC, OBJECT)
                .with(CLASS, "C", NO_METHOD, OBJECT, "I", "J").call(opcode, owner, throughInterface);
        }
        with(INTERFACE, "I", ABSTRACT).with(CLASS, "C", 0, OBJECT, "I").call(INVOKEINTERFACE, "I", true);
        with(INTERFACE, "I", ABSTRACT).with(CLASS, "C", ACC_PUBLIC, OBJECT).call(INVOKEINTERFACE, "I", true);
        with(INTERFACE, "I", STATIC).call(INVOKESTATIC, "I", false);
        with(CLASS, "C", STATIC).call(INVOKESTATIC, "C", true);
        with(CLASS, "C", ACC_PUBLIC).call(INVOKEINTERFACE, "C", true);
        with(CLASS, "C", ACC_PUBLIC).call(INVOKESTATIC, "C", false);
        with(CLASS, "C", STATIC).call(INVOKEVIRTUAL, "C", false);
        with(CLASS, "C", ACC_PRIVATE).call(INVOKEVIRTUAL, "C", false);
        with(CLASS, "C", NO_METHOD).call(INVOKEVIRTUAL, "C", false);
        with(ABSTRACT, "C", ACC_PUBLIC).call(INVOKEVIRTUAL, "C", false);
        new World().call("java/lang/Integer", INVOKEVIRTUAL, "java/lang/Integer", false);
    }
}
