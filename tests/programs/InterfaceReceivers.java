// The verifier lets any object pass for an interface, so invokespecial inside one checks its receiver when it runs.
import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

public class InterfaceReceivers {
    public static void main(String[] args) throws Exception {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, "Face", null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PRIVATE, "twice", "(J)J", null, null);
        code.visitVarInsn(LLOAD, 1);
        code.visitInsn(DUP2);
        code.visitInsn(LADD);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Object;)J", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKESTATIC, "Face", "disguise", "(Ljava/lang/Object;)LFace;", true);
        code.visitLdcInsn(21L);
        code.visitMethodInsn(INVOKESPECIAL, "Face", "twice", "(J)J", true);
        code.visitInsn(LRETURN);
        code.visitMaxs(0, 0);
        code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "disguise", "(Ljava/lang/Object;)LFace;", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);

        Class<?> face = MethodHandles.lookup().defineClass(writer.toByteArray());
        Object proper = java.lang.reflect.Proxy.newProxyInstance(face.getClassLoader(), new Class<?>[] {face}, (p, m, a) -> null);
        for (Object receiver : new Object[] {proper, "text", null, proper}) {
            try {
                System.out.println(face.getMethod("call", Object.class).invoke(null, receiver));
            } catch (InvocationTargetException e) {
                System.out.println(e.getCause());
            }
        }
    }
}
