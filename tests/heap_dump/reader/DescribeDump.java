import java.io.File;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.Collectors;
import org.graalvm.visualvm.lib.jfluid.heap.*;

/** Reads dumps of programs/Dumped.java with VisualVM's library. For each FILE it writes, to FILE.txt, what no VM may choose. */
public class DescribeDump {
    final Heap heap;
    final PrintStream out;
    final Map<Long, Integer> numbers = new HashMap<>();

    DescribeDump(Heap heap, PrintStream out) {
        this.heap = heap;
        this.out = out;
    }

    public static void main(String[] files) throws Exception {
        for (String file : files) {
            try (PrintStream out = new PrintStream(file + ".txt", StandardCharsets.UTF_8)) {
                DescribeDump dump = new DescribeDump(HeapFactory.createHeap(new File(file)), out);
                dump.classes();
                dump.objects();
                dump.threads();
                dump.paths();
            }
        }
    }

    Object value(String name) {
        return heap.getJavaClassByName("Dumped").getValueOfStaticField(name);
    }

    static String text(Object string) {
        Instance instance = (Instance) string;
        List<String> values = ((PrimitiveArrayInstance) instance.getValueOfField("value")).getValues();
        byte[] bytes = new byte[values.size()];
        for (int i = 0; i < bytes.length; i++) bytes[i] = Byte.parseByte(values.get(i));
        return new String(bytes, (Byte) instance.getValueOfField("coder") == 0 ? StandardCharsets.ISO_8859_1 : StandardCharsets.UTF_16LE);
    }

    String show(Instance object) {
        if (object == null) return "null";
        String type = object.getJavaClass().getName();
        if (object instanceof PrimitiveArrayInstance array) return type + new ArrayList<>(array.getValues());
        if (object instanceof ObjectArrayInstance array) return type + array.getValues().stream().map(this::show).toList();
        JavaClass described = heap.getJavaClassByID(object.getInstanceId());
        if (described != null) return "class " + described.getName();
        if (type.equals("java.lang.String")) return '"' + text(object) + '"';
        if (type.equals("java.lang.ref.WeakReference")) return "weak " + show((Instance) object.getValueOfField("referent"));
        return type;
    }

    List<String> show(List<FieldValue> fields) {
        return fields.stream().filter(field -> !field.getField().getName().startsWith("<"))
            .map(field -> field.getField().getDeclaringClass().getName() + "." + field.getField().getName() + " = "
                + (field instanceof ObjectFieldValue reference ? show(reference.getInstance()) : field.getValue()))
            .sorted().toList();
    }

    void classes() {
        for (String name : List.of("NeverInitialised", "Base", "Values", "Plugin", "Node")) {
            JavaClass type = heap.getJavaClassByName("Dumped$" + name);
            out.println(type.getName() + " extends " + type.getSuperClass().getName() + " in " + show(type.getClassLoader()) + ": "
                + type.getInstancesCount() + " " + show(type.getStaticFieldValues()));
        }
        JavaClass garbage = heap.getJavaClassByName("Dumped$Garbage");
        out.println("garbage: " + (garbage == null ? 0 : garbage.getInstancesCount()));
        for (String name : List.of("java.lang.Class", "java.lang.ClassLoader", "java.lang.Module", "java.lang.Thread")) {
            out.println(name + heap.getJavaClassByName(name).getFields().stream().map(Field::getName).sorted().toList());
        }
        out.println("java.home is known: " + heap.getSystemProperties().containsKey("java.home"));
    }

    int number(Object node) {
        return node == null ? -1 : numbers.get(((Instance) node).getInstanceId());
    }

    void objects() {
        show(((Instance) value("values")).getFieldValues()).forEach(out::println);
        List<Instance> nodes = ((ObjectArrayInstance) value("graph")).getValues();
        for (Instance node : nodes) numbers.put(node.getInstanceId(), numbers.size());
        long hash = 0;
        for (Instance node : nodes) {
            hash = 31 * hash + Objects.hash(node.getValueOfField("number"), number(node.getValueOfField("left")),
                number(node.getValueOfField("right")), show((Instance) node.getValueOfField("payload")));
        }
        out.println("graph: " + nodes.size() + " " + hash);
        List<String> longs = ((PrimitiveArrayInstance) value("manyLongs")).getValues();
        out.println("longs: " + longs.size() + " " + longs.hashCode());
        List<Instance> references = ((ObjectArrayInstance) value("manyReferences")).getValues();
        out.println("references: " + references.size() + " " + references.stream().map(this::number).toList().hashCode());
    }

    void threads() {
        Set<String> lines = new TreeSet<>();
        for (GCRoot root : heap.getGCRoots()) {
            if (root.getInstance() == null) lines.add("a root of kind " + root.getKind() + " names no object");
            if (root instanceof ThreadObjectGCRoot thread) {
                String name = text(thread.getInstance().getValueOfField("name"));
                if (!name.equals("main") && !name.equals("holder")) continue;
                lines.add(name + ": " + Arrays.stream(thread.getStackTrace())
                    .filter(frame -> frame.getClassName().matches("Dumped|java.lang.OutOfMemoryError|.*Unsafe"))
                    .map(frame -> frame.getClassName().equals("Dumped") || frame.isNativeMethod() ? frame.toString() : frame.getClassName())
                    .collect(Collectors.joining(" ")));
            } else if (root instanceof JavaFrameGCRoot local && show(root.getInstance()).equals("Dumped$Held")) {
                String method = local.getThreadGCRoot().getStackTrace()[local.getFrameNumber()].getMethodName();
                // A frame may or may not keep an argument that it has passed on.
                if (method.equals(text(root.getInstance().getValueOfField("by")))) lines.add("a local of " + method);
            } else if (root.getKind().equals(GCRoot.STICKY_CLASS) && show(root.getInstance()).matches("class (Dumped.*|java.lang.String)")) {
                lines.add("sticky " + show(root.getInstance()));
            }
        }
        lines.forEach(out::println);
    }

    // What a user who hunts a leak asks: why is this alive?
    void paths() {
        List<String> path = new ArrayList<>();
        Instance object = (Instance) heap.getJavaClassByName("Dumped$Plugin").getValueOfStaticField("state");
        for (; object != null && !path.contains("class Dumped"); object = object.isGCRoot() ? null : object.getNearestGCRootPointer()) {
            path.add(object instanceof ObjectArrayInstance ? "array" : show(object));
        }
        out.println("path: " + path);
    }
}
