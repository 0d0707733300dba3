import static org.objectweb.asm.Opcodes.*;

import java.lang.annotation.*;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.objectweb.asm.tree.*;

/** What a program sees of a class's versions: reflection, stack traces, refusals, and the order of transformers. */
public class Versions {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.METHOD, ElementType.TYPE, ElementType.FIELD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Mark { String value(); long number() default 0; }

    @Mark("class")
    static class Marked {
        @Mark("field") int field;
        @Mark(value = "method", number = 1L << 40) void method(@Mark("parameter") List<@Mark("type") String> list) {}
    }

    static void mark(String suffix) {
        Consumer<List<? extends AnnotationNode>> change = all -> all.forEach(each -> each.values.set(1, each.values.get(1) + suffix));
        Agent.redefine(Marked.class, node -> {
            MethodNode method = Agent.method(node, "method");
            List.of(node.visibleAnnotations, node.fields.get(0).visibleAnnotations, method.visibleAnnotations,
                method.visibleParameterAnnotations[0], method.visibleTypeAnnotations).forEach(change);
            method.visibleAnnotations.get(0).values.set(3, (long) suffix.length());
        });
    }

    static String marksOf(Method method) {
        Mark own = method.getAnnotation(Mark.class);
        return own.value() + " " + own.number() + " " + ((Mark) method.getParameterAnnotations()[0][0]).value();
    }

    static void annotations() throws ReflectiveOperationException {
        Method first = Marked.class.getDeclaredMethod("method", List.class);
        mark("-2");
        Method second = Marked.class.getDeclaredMethod("method", List.class);
        mark("-three");
        Method third = Marked.class.getDeclaredMethod("method", List.class);
        System.out.println(marksOf(first) + ", " + marksOf(second) + ", " + marksOf(third) + ", " + first.equals(third));
        System.out.println(Marked.class.getAnnotation(Mark.class).value() + " "
            + Marked.class.getDeclaredField("field").getAnnotation(Mark.class).value() + " "
            + third.getAnnotatedParameterTypes()[0].toString().contains("type-three"));
    }

    static class Lines {
        static String where(Runnable middle) {
            middle.run();
            int walked = StackWalker.getInstance().walk(frames -> frames.findFirst().orElseThrow().getLineNumber());
            return "text " + (walked > 1000) + " " + (new Throwable().getStackTrace()[0].getLineNumber() > 1000);
        }

        static Supplier<String> lambda() { return () -> "text"; }
        static int length(String text) { return text.length(); }
    }

    static void framesAndLambdas() {
        Supplier<String> early = Lines.lambda();
        Lines.where(() -> Agent.redefine(Lines.class, Agent.texts(text -> "changed").andThen(Agent.instructions(each -> {
            if (each instanceof LineNumberNode number) number.line += 1000;
        }))));
        System.out.println(Lines.where(() -> {}) + " " + early.get() + " " + Lines.lambda().get());
        try {
            Lines.length(null);
        } catch (NullPointerException e) {
            System.out.println(e.getMessage() + " " + (e.getStackTrace()[0].getLineNumber() > 1000));
        }
    }

    static class Fixed implements Cloneable {
        int one, two;
        static String text() { return "kept"; }
        private static void spare() {}
    }

    static class Other {
        static String text() { return "kept"; }
    }

    static void refused(String what, ClassDefinition bad) {
        try {
            Agent.redefine(Agent.definition(Other.class, Agent.texts(text -> "lost")), bad);
            System.out.println(what + ": accepted");
        } catch (UnsupportedOperationException | LinkageError e) {
            System.out.println(what + ": " + e + ", " + Other.text() + " " + Fixed.text());
        }
    }

    static void refused(String what, Consumer<ClassNode> change) {
        refused(what, Agent.definition(Fixed.class, Agent.texts(text -> "lost").andThen(change)));
    }

    static void refusals() {
        refused("field added", node -> node.fields.add(new FieldNode(0, "three", "I", null, null)));
        refused("fields swapped", node -> Collections.reverse(node.fields));
        refused("field's flags", node -> node.fields.get(0).access |= ACC_VOLATILE);
        refused("method added", node -> node.methods.add(new MethodNode(ACC_NATIVE, "added", "()V", null, null)));
        refused("method deleted", node -> node.methods.remove(Agent.method(node, "spare")));
        refused("method's flags", node -> Agent.method(node, "spare").access |= ACC_SYNCHRONIZED);
        refused("class's flags", node -> node.access |= ACC_FINAL);
        refused("interface", node -> node.interfaces.clear());
        refused("nest", node -> node.nestHostClass = null);
        refused("name", node -> node.name = "Another");
        refused("version", node -> node.version = 120);
        refused("types", node -> Agent.method(node, "spare").instructions.insert(new InsnNode(POP)));
        refused("cut short", new ClassDefinition(Fixed.class, Arrays.copyOf(Agent.fileOf(Fixed.class.getName()), 50)));
        refused("array", new ClassDefinition(int[].class, Agent.fileOf(Fixed.class.getName())));
        Runnable hidden = () -> {};
        System.out.println(Agent.instrumentation.isModifiableClass(hidden.getClass()) + " "
            + Agent.instrumentation.isModifiableClass(int.class) + " " + Agent.instrumentation.isModifiableClass(Object.class));
    }

    static class Chained {
        static String text() { return "loaded"; }
    }

    static void transformers() throws Exception {
        ClassFileTransformer again = Agent.transformer("Versions$Chained", Agent.texts(text -> text + " again"));
        Agent.instrumentation.addTransformer(again, true);
        Agent.instrumentation.addTransformer(Agent.transformer("Versions$Chained", Agent.texts(text -> text + " once")));
        System.out.println(Chained.text());
        Agent.instrumentation.retransformClasses(Chained.class);
        System.out.println(Chained.text());
        Agent.redefine(Chained.class, Agent.texts(text -> "redefined"));
        System.out.println(Chained.text());
        Agent.instrumentation.removeTransformer(again);
        Agent.instrumentation.retransformClasses(Chained.class);
        // HotSpot 17 goes back to the file that was loaded, against the specification.
        System.err.println(Chained.text());
    }

    // One class of the library is loaded already, and one is not.
    static void library() throws Exception {
        Agent.instrumentation.addTransformer(Agent.transformer("java/util/Optional", Agent.texts(String::toUpperCase)), true);
        Agent.instrumentation.retransformClasses(Optional.class);
        Agent.instrumentation.addTransformer(Agent.transformer("java/util/OptionalLong", Agent.texts(String::toUpperCase)));
        System.out.println(Optional.empty() + " " + OptionalLong.empty() + " " + Object.class.getModule().canRead(Versions.class.getModule()));
        List<Class> loaded = List.of(Agent.instrumentation.getAllLoadedClasses());
        System.out.println(loaded.contains(Chained.class) + " " + loaded.contains(String[].class) + " " + loaded.contains(int.class) + " "
            + List.of(Agent.instrumentation.getInitiatedClasses(Versions.class.getClassLoader())).contains(Chained.class) + " "
            + (Agent.instrumentation.getObjectSize(new long[100]) - Agent.instrumentation.getObjectSize(new long[0])));
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Agent.startedBy);
        annotations();
        framesAndLambdas();
        refusals();
        transformers();
        library();
    }
}
