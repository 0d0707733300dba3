import static org.objectweb.asm.Opcodes.NOP;

import org.objectweb.asm.tree.InsnNode;

/** A method is transformed as it is loaded, and then redefined. */
public class Counted {
    static class Subject {
        static String text() { return "written"; }
    }

    public static void main(String[] args) {
        Agent.instrumentation.addTransformer(Agent.transformer("Counted$Subject",
            node -> Agent.method(node, "text").instructions.insert(new InsnNode(NOP))));
        System.out.println(Subject.text());
        Agent.redefine(Subject.class, Agent.texts(text -> "redefined"));
        System.out.println(Subject.text());
    }
}
