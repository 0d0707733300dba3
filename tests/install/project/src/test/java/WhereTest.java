import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class WhereTest {
    @Test
    public void runsOnCodeletVm() {
        assertTrue(System.getProperty("java.vm.name").startsWith("Codelet"));
    }
}
