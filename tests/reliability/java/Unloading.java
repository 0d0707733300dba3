import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntSupplier;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/**
 * Unloading COUNT loads, runs and drops that many classes, each with names of its own. After each fifth it prints the
 * classes unloaded, the bytes that malloc has handed out, and the resident bytes.
 */
public final class Unloading {
    private static byte[] bytesOf(String name, String member) {
        ClassWriter writer = Subject.newClass(V1_8, name, Subject.OBJECT, "java/util/function/IntSupplier");
        writer.visitField(ACC_STATIC, member, "[L" + name + ";", null, null);
        Subject.addMethod(writer, member, "", 3);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "getAsInt", "()I", null, null);
        code.visitInsn(ICONST_1);
        code.visitTypeInsn(ANEWARRAY, name);
        code.visitLdcInsn(member);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEVIRTUAL, name, member, "()I", false);
        code.visitInsn(IRETURN);
        code.visitMaxs(3, 1);
        return writer.toByteArray();
    }

    private static void useOne(int number) throws Throwable {
        String member = "member" + number;
        Class<?> type = number % 4 == 0
                ? MethodHandles.lookup().defineHiddenClass(bytesOf("Hidden" + number, member), true).lookupClass()
                : new Subject().define(bytesOf("package" + number + "/Named" + number, member));
        IntSupplier instance = (IntSupplier) type.getConstructor().newInstance();
        if (number % 50 == 1) {
            Class.forName(type.getName(), true, type.getClassLoader());
            MethodHandles.lookup().findVirtual(type, member, MethodType.methodType(int.class)).invoke(instance);
            Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        }
        if (instance.getAsInt() != 3) {
            throw new AssertionError(number);
        }
    }

    private static void measure() throws IOException {
        System.gc();
        long pages = Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() + " "
                + ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() + " " + pages * 4096);
    }

    public static void main(String[] arguments) throws Throwable {
        int count = Integer.parseInt(arguments[0]);
        for (int number = 1; number <= count; number++) {
            useOne(number);
            if (number % (count / 5) == 0) {
                measure();
            }
        }
    }
}
