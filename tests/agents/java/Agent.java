import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The agent of all these programs, and their ways to change a class. */
public class Agent {
    public static Instrumentation instrumentation;
    static String startedBy;

    public static void premain(String options, Instrumentation given) {
        if ("throw".equals(options)) throw new IllegalStateException("on purpose");
        instrumentation = given;
        startedBy = "premain " + options;
    }

    public static void agentmain(String options, Instrumentation given) {
        instrumentation = given;
        startedBy = "agentmain " + options;
    }

    static byte[] fileOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    /** The result has a pool of its own, in another order. ASM is not told of a version that it may not know. */
    static byte[] rewritten(byte[] file, Consumer<ClassNode> change) {
        byte[] known = file.clone();
        known[7] = (byte) Math.min(file[7], 61);
        ClassNode node = new ClassNode();
        new ClassReader(known).accept(node, 0);
        node.version = file[7];
        change.accept(node);
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.newConst("moves every other constant");
        node.accept(writer);
        return writer.toByteArray();
    }

    static ClassDefinition definition(Class<?> type, Consumer<ClassNode> change) {
        return new ClassDefinition(type, rewritten(fileOf(type.getName()), change));
    }

    static void redefine(ClassDefinition... definitions) {
        try {
            instrumentation.redefineClasses(definitions);
        } catch (ClassNotFoundException | UnmodifiableClassException e) {
            throw new UnsupportedOperationException(e.getClass().getSimpleName());
        }
    }

    static void redefine(Class<?> type, Consumer<ClassNode> change) {
        redefine(definition(type, change));
    }

    static MethodNode method(ClassNode node, String name) {
        return node.methods.stream().filter(each -> each.name.equals(name)).findFirst().orElseThrow();
    }

    static Consumer<ClassNode> instructions(Consumer<AbstractInsnNode> change) {
        return node -> node.methods.forEach(method -> method.instructions.forEach(change));
    }

    static Consumer<ClassNode> texts(UnaryOperator<String> change) {
        return instructions(each -> {
            if (each instanceof LdcInsnNode ldc && ldc.cst instanceof String text) ldc.cst = change.apply(text);
        });
    }

    static ClassFileTransformer transformer(String name, Consumer<ClassNode> change) {
        return new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String found, Class<?> old, ProtectionDomain domain, byte[] file) {
                return name.equals(found) ? rewritten(file, change) : null;
            }
        };
    }
}
