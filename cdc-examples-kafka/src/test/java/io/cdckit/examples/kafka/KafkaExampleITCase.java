package io.cdckit.examples.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdckit.tour.Example;
import org.junit.jupiter.api.Test;

class KafkaExampleITCase {

    @Test
    void eachTableHasAKeyedTopicAndTheReplicaFollows() throws Exception {
        assertThat(Example.KAFKA.tour().transcript())
                .containsSubsequence(
                        ".customers, by key:",
                        "{\"id\":7}  op r  {\"id\":7,\"name\":\"小明\"}\n",
                        ".orders, by key:",
                        "{\"id\":2}  op d  {\"id\":2,\"total\":\"5.00\",\"placed\":null}\n",
                        "{\"id\":2}  tombstone\n",
                        "ALTER TABLE orders ADD COLUMN note VARCHAR(20)\n",
                        "{\"id\":1}  op u  {\"id\":1,\"total\":\"17.90\",")
                .endsWith(
                        """
                          id  total  placed               note
                          1   17.90  2025-06-14 08:50:01  discount
                        """);
    }
}
