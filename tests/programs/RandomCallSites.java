import static org.objectweb.asm.Opcodes.*;

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Seeded lambdas and concatenations of any types, of which many do not fit. An argument gives the number of seeds. */
public class RandomCallSites {
    static final Class<?>[] TYPES = {boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class,
            double.class, Boolean.class, Character.class, Integer.class, Long.class, Double.class, Number.class, Object.class,
            String.class, Comparable.class, int[].class};
    static final Object[] VALUES = {true, (byte) -3, '\u0101', (short) 300, 70_000, 1L << 40, 1.5f, -2.25, "text", new int[0], null};

    final Random random;
    final String host;

    RandomCallSites(int seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        host = "Site" + seed;
    }

    Class<?> any() { return TYPES[random.nextInt(TYPES.length)]; }

    static Class<?> box(Class<?> type) { return MethodType.methodType(type).wrap().returnType(); }

    Class<?> near(Class<?> type) {
        return switch (random.nextInt(14)) {
            case 0 -> any();
            case 1, 2 -> type == void.class ? type : box(type);
            case 3 -> MethodType.methodType(type).unwrap().returnType();
            default -> type;
        };
    }

    Class<?> erased(Class<?> type) { return !type.isPrimitive() && random.nextBoolean() ? Object.class : random.nextInt(20) == 0 ? any() : type; }

    Object valueOf(Class<?> type) {
        List<Object> fitting = new ArrayList<>();
        for (Object value : VALUES) if (box(type).isInstance(value) || (value == null && !type.isPrimitive())) fitting.add(value);
        return fitting.get(random.nextInt(fitting.size()));
    }

    Object[] valuesOf(MethodType type) { return type.parameterList().stream().map(this::valueOf).toArray(); }

    static Handle bootstrap(Class<?> holder, String name) {
        Method method = Arrays.stream(holder.getMethods()).filter(each -> each.getName().equals(name)).findAny().get();
        return new Handle(H_INVOKESTATIC, Type.getInternalName(holder), name, Type.getMethodDescriptor(method), false);
    }

    static void loadParameters(MethodVisitor code, String descriptor) {
        int local = 0;
        for (Type type : Type.getArgumentTypes(descriptor)) {
            code.visitVarInsn(type.getOpcode(ILOAD), local);
            local += type.getSize();
        }
    }

    ClassWriter hostWithSite(String name, String descriptor, Handle bootstrap, Object... arguments) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, host, null, "java/lang/Object", null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "site", descriptor, null, null);
        loadParameters(code, descriptor);
        code.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        code.visitInsn(ARETURN);
        code.visitMaxs(0, 0);
        return writer;
    }

    static Object call(ClassWriter writer, Object[] arguments) throws Exception {
        Class<?> type = MethodHandles.lookup().defineClass(writer.toByteArray());
        return Arrays.stream(type.getMethods()).filter(each -> each.getName().equals("site")).findAny().get().invoke(null, arguments);
    }

    // The implementation returns its last argument.
    Object lambda() throws Exception {
        MethodType implementation = MethodType.methodType(void.class), captured = implementation, exact = implementation, erased = implementation;
        for (int count = 1 + random.nextInt(3), captures = random.nextInt(count + 1), i = 0; i < count; i++) {
            Class<?> type = any(), given = i < captures && random.nextInt(3) != 0 ? type : near(type);
            implementation = implementation.appendParameterTypes(type).changeReturnType(type);
            if (i < captures) captured = captured.appendParameterTypes(given);
            if (i >= captures) exact = exact.appendParameterTypes(given);
            if (i >= captures) erased = erased.appendParameterTypes(erased(given));
        }
        exact = exact.changeReturnType(random.nextInt(8) == 0 ? void.class : near(implementation.returnType()));
        erased = erased.changeReturnType(erased(exact.returnType()));

        ClassWriter face = new ClassWriter(0);
        face.visit(V17, ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, host + "Face", null, "java/lang/Object", null);
        face.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "run", erased.descriptorString(), null, null);
        Class<?> faceClass = MethodHandles.lookup().defineClass(face.toByteArray());

        ClassWriter writer = hostWithSite("run", captured.changeReturnType(faceClass).descriptorString(),
                bootstrap(LambdaMetafactory.class, "metafactory"), Type.getMethodType(erased.descriptorString()),
                new Handle(H_INVOKESTATIC, host, "last", implementation.descriptorString(), false), Type.getMethodType(exact.descriptorString()));
        MethodVisitor code = writer.visitMethod(ACC_PRIVATE | ACC_STATIC, "last", implementation.descriptorString(), null, null);
        loadParameters(code, implementation.descriptorString());
        code.visitInsn(Type.getType(implementation.returnType()).getOpcode(IRETURN));
        code.visitMaxs(0, 0);
        System.out.print(captured + " " + erased + " " + exact + " " + implementation + ": ");
        return faceClass.getMethods()[0].invoke(call(writer, valuesOf(captured)), valuesOf(random.nextInt(4) == 0 ? erased : exact));
    }

    Object concatenation() throws Exception {
        MethodType type = MethodType.methodType(String.class);
        StringBuilder recipe = new StringBuilder();
        List<Object> arguments = new ArrayList<>();
        for (int parts = random.nextInt(6); parts > 0; parts--) {
            char part = "\1\1\1\2a\u00e9\u20ac\0".charAt(random.nextInt(8));
            recipe.append(part);
            if (random.nextInt(30) == 0) continue;
            if (part == '\1') type = type.appendParameterTypes(TYPES[random.nextInt(TYPES.length - 1)]);
            if (part == '\2') arguments.add(List.of("", "\1", "\u0101", 7).get(random.nextInt(4)));
        }
        arguments.add(0, recipe.toString());
        Object[] values = Arrays.stream(valuesOf(type)).map(value -> value instanceof int[] ? "" : value).toArray();
        System.out.print(type + ": ");
        return call(hostWithSite("concatenate", type.descriptorString(), bootstrap(StringConcatFactory.class, "makeConcatWithConstants"), arguments.toArray()), values);
    }

    public static void main(String[] args) throws Exception {
        for (int seed = 0; seed < (args.length > 0 ? Integer.parseInt(args[0]) : 600); seed++) {
            try {
                RandomCallSites site = new RandomCallSites(seed);
                Object result = seed % 3 == 0 ? site.concatenation() : site.lambda();
                System.out.println(result instanceof String text ? Arrays.toString(text.chars().toArray())
                        : result == null || result instanceof int[] ? result != null : result.getClass().getSimpleName() + result.hashCode());
            } catch (InvocationTargetException | IllegalArgumentException e) {
                System.out.println(e.getCause() instanceof Error ? e.getCause().getCause() : e.getCause() == null ? "unfit" : e.getCause().getClass());
            }
        }
    }
}
