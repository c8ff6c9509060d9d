package com.example;

import io.cdckit.connect.Database;
import io.cdckit.connect.SourceBuilder;
import io.cdckit.deserializers.ConnectorCdc;
import io.cdckit.embedded.EmbeddedCdc;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import java.nio.file.Path;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Prints each change with the result of a query that Hibernate must parse with its ANTLR. */
@SpringBootApplication
public class Application {
    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }

    @Bean
    EmbeddedCdc listener(
            EntityManager entities,
            @Value("${spring.datasource.url}") String url,
            @Value("${reader}") String reader) {
        Database shop = Database.at(url).passwordFromEnv("CDC_PASSWORD");
        SourceBuilder<?> source =
                reader.equals("exact") ? MySqlCdc.from(shop) : ConnectorCdc.from(shop);
        String query = "select count(o) from flink_input o where o.status = 1";
        return EmbeddedCdc.of(source.tables(shop.name() + ".flink_input"), Formats.json())
                .stateIn(Path.of("state-" + reader))
                .start(
                        json -> {
                            Object count = entities.createQuery(query).getSingleResult();
                            System.out.println(json + " among " + count + " orders");
                        });
    }

    @Entity(name = "flink_input")
    static class Order {
        @Id int id;
        int status;
    }
}
