import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;

/** The values that one operand takes: an array in Edges. Those that can be written as constants are listed. */
record Domain(String name, Type type, List<Object> constants) {
    static Domain of(String name) {
        try {
            Object array = Edges.class.getField(name).get(null);
            Class<?> element = array.getClass().getComponentType();
            List<Object> constants = new ArrayList<>();
            for (int i = 0; i < Array.getLength(array); i++) {
                if (element.isPrimitive() || Array.get(array, i) == null) {
                    constants.add(Array.get(array, i));
                }
            }
            return new Domain(name, Type.getType(element), constants);
        } catch (ReflectiveOperationException exception) {
            throw new IllegalArgumentException(name, exception);
        }
    }

    static Domain all(Type type) {
        return of(List.of("INTS", "LONGS", "FLOATS", "DOUBLES", "BOXES").get(Code.VALUES.indexOf(Code.onStack(type))));
    }

    static Domain few(Type type) {
        return Code.isReference(type) ? all(type) : of("FEW_" + all(type).name);
    }

    void loadArray(Code code) {
        code.next().visitFieldInsn(org.objectweb.asm.Opcodes.GETSTATIC, "Edges", name, "[" + type.getDescriptor());
    }
}
