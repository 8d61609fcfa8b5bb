package capsched.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Writes to the file named the sum of the squares up to 1,000, and then the port of each node that ran a task. */
public final class SumOfSquares {
  private SumOfSquares() {}

  public static void main(String[] args) throws IOException {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      JavaRDD<Integer> numbers = spark.parallelize(IntStream.rangeClosed(1, 1000).boxed().toList(), 8);
      List<String> lines = new ArrayList<>();
      lines.add(numbers.map(number -> number * number).reduce(Integer::sum).toString());
      lines.addAll(numbers.map(number -> System.getenv("NM_PORT")).distinct().collect());
      Files.write(Path.of(args[0]), lines);
    }
  }
}
