package dev.warmq.jobs.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warmq.jobs.compare.Answers.Grade;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"a":1,"b":[2.0]}  | { "b": [2], "a": 1e0 } | true
          {"a":"\\u00e9"}    | {"a":"é"}              | true
          {"a":[1,2]}        | {"a":[2,1]}            | false
          {"a":"1"}          | {"a":1}                | false
          '  Yes '           | Yes                    | true
          Yes                | yes                    | false
          {"a":1} and more   | {"a":1}                | false
          1e99999999999      | 1e99999999999          | true
          """)
  void comparesAnswersAsJson(String one, String other, boolean same) {
    assertThat(Answers.digest(Answers.parse(one)).equals(Answers.digest(Answers.parse(other))))
        .isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"x":"Yes"}               | "Yes "                  | RIGHT
          {"x":"Yes"}               | "No"                    | WRONG
          {"x":4.0}                 | "4"                     | RIGHT
          {"x":"4"}                 | 4                       | RIGHT
          {"x":"1.10"}              | "1.1"                   | WRONG
          {"x":null}                | "Yes"                   | WRONG
          {"x":[1,2]}               | [1,2]                   | RIGHT
          {"why":"so","Label":true} | true                    | RIGHT
          {"why":"so","x":true}     | true                    | UNCLEAR
          {"a":1,"b":2}             | {"b":2,"a":1}           | RIGHT
          {"a":1,"b":2}             | "{\\"b\\":2,\\"a\\":1}" | RIGHT
          {"a":1,"b":2}             | {"a":1}                 | WRONG
          Paris                     | "Paris"                 | RIGHT
          """)
  void gradesTheWholeAnswerOrOneField(String answer, String expectedJson, Grade grade) {
    assertThat(Answers.grade(Answers.parse(answer), Answers.parse(expectedJson), "label"))
        .isEqualTo(grade);
  }
}
