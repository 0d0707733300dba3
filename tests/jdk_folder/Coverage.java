import java.io.File;
import java.util.TreeMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.tools.ExecFileLoader;

/** Coverage EXEC CLASSES: prints what JaCoCo found of each line's instructions and branches. */
class Coverage {
    public static void main(String[] arguments) throws Exception {
        ExecFileLoader run = new ExecFileLoader();
        run.load(new File(arguments[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(run.getExecutionDataStore(), coverage).analyzeAll(new File(arguments[1]));

        var lines = new TreeMap<String, ILine>();
        for (var source : coverage.getSourceFiles()) {
            for (int number = source.getFirstLine(); number <= source.getLastLine(); number++) {
                lines.put(String.format("%s:%02d", source.getName(), number), source.getLine(number));
            }
        }
        lines.forEach((place, line) -> System.out.printf("%s %d/%d instructions, %d/%d branches%n", place,
                line.getInstructionCounter().getCoveredCount(), line.getInstructionCounter().getTotalCount(),
                line.getBranchCounter().getCoveredCount(), line.getBranchCounter().getTotalCount()));
    }
}
