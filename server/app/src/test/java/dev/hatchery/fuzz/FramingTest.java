package dev.hatchery.fuzz;

import static dev.hatchery.fuzz.FramingTarget.INTACT;
import static dev.hatchery.fuzz.FramingTarget.verifyWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.fuzz.FramingTarget.Part;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stored records that are cut short, or that claim more than they hold. */
class FramingTest {
  @Test
  void theIntactRecordsAreSound() {
    assertThat(verifyWith(Part.LOG, INTACT.get(Part.LOG)).fault()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"SNAPSHOT, the snapshot at seq 0", "LOG, the log record", "HEAD, the head record"})
  void aRecordThatIsCutShortIsNamed(Part part, String named) {
    byte[] whole = INTACT.get(part);
    // A snapshot's last bytes only end its compression.
    for (int length = 0; length < whole.length - 8; length += 13) {
      assertThat(verifyWith(part, Arrays.copyOf(whole, length)).fault()).startsWith(named);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "LOG, ffffffff07, the log record",
    "LOG, ffffffffffffffffff01, the log record",
    "LOG, 00057a7fffffff00, the log record",
    "HEAD, bf646e616d657a7fffffff, the head record",
    "HEAD, f6, the head record"
  })
  void aHugeLengthOrAnEmptyValueIsNamed(Part part, String hex, String named) {
    assertThat(verifyWith(part, HexFormat.of().parseHex(hex)).fault()).startsWith(named);
  }
}
