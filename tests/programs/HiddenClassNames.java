import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.function.Consumer;
import org.objectweb.asm.*;

/** In a hidden class, this_class is the class itself, while the same name in a descriptor is the loader's class. */
public class HiddenClassNames {
    static class Twin {
        long number = 7;
    }

    static final String TWIN = "HiddenClassNames$Twin";
    static final String OWN_FIELD = "text";

    static void attempt(String what, Consumer<MethodVisitor> body) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, TWIN, null, "java/lang/Object", null);
        writer.visitField(0, OWN_FIELD, "Ljava/lang/String;", null, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC, "run", "()Ljava/lang/Object;", null, null);
        body.accept(code);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        try {
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(writer.toByteArray(), true).lookupClass();
            System.out.println(what + ": " + hidden.getMethod("run").invoke(hidden.getConstructor().newInstance()));
        } catch (ReflectiveOperationException | LinkageError e) {
            System.out.println(what + ": " + e.getClass());
        }
    }

    static void call(MethodVisitor code, String name, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, "HiddenClassNames", name, descriptor, false);
    }

    static Twin make() { return new Twin(); }

    static Object take(Twin twin) { return twin.number; }

    public static void main(String[] args) {
        attempt("own field", code -> {
            code.visitVarInsn(ALOAD, 0);
            code.visitFieldInsn(GETFIELD, TWIN, OWN_FIELD, "Ljava/lang/String;");
        });
        attempt("twin passed on", code -> {
            call(code, "make", "()L" + TWIN + ";");
            call(code, "take", "(L" + TWIN + ";)Ljava/lang/Object;");
        });
        attempt("itself as the twin", code -> {
            code.visitVarInsn(ALOAD, 0);
            call(code, "take", "(L" + TWIN + ";)Ljava/lang/Object;");
        });
        attempt("the twin as itself", code -> {
            call(code, "make", "()L" + TWIN + ";");
            code.visitFieldInsn(GETFIELD, TWIN, OWN_FIELD, "Ljava/lang/String;");
        });
    }
}
