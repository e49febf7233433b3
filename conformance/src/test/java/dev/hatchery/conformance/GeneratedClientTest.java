package dev.hatchery.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.server.HatcheryServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.EntitiesApi;
import org.openapitools.client.api.HistoryApi;
import org.openapitools.client.api.SystemsApi;
import org.openapitools.client.api.TimeApi;
import org.openapitools.client.api.WorldsApi;
import org.openapitools.client.model.Entity;
import org.openapitools.client.model.ForkRequest;
import org.openapitools.client.model.Names;
import org.openapitools.client.model.Retag;
import org.openapitools.client.model.Spawn;
import org.openapitools.client.model.SystemDefinition;
import org.openapitools.client.model.SystemStatus;
import org.openapitools.client.model.TickRequest;
import org.openapitools.client.model.WorldDocument;

/** The main job, done by the client that openapi-generator makes of openapi.yaml. */
class GeneratedClientTest {
  @Test
  void itSpawnsRetagsRunsASystemAndForks() throws ApiException {
    try (HatcheryServer server = HatcheryServer.inMemory()) {
      ApiClient client = new ApiClient();
      client.updateBaseUri(server.url());
      WorldsApi worlds = new WorldsApi(client);
      EntitiesApi entities = new EntitiesApi(client);

      worlds.createWorld(new WorldDocument().name("arena"), null);
      long id =
          entities
              .spawnEntity("arena", new Spawn().tags(new Names("red")).data(Map.of("x", 64)), null)
              .getId();
      entities.retagEntity("arena", id, new Retag().add(new Names(List.of("mov"))), null);
      SystemDefinition right =
          new SystemDefinition().query("red,mov").script("function(e) e.x = (e.x + 1) % 128 end");
      SystemStatus status = new SystemsApi(client).putSystem("arena", "right", right, null, null);
      long tick =
          new TimeApi(client).tick("arena", null, null, new TickRequest().count(70L)).getTick();
      new HistoryApi(client).forkWorld("arena", new ForkRequest().name("past").at(1L), null);

      assertThat(status.getTier()).isEqualTo(SystemStatus.TierEnum.KERNEL);
      assertThat(tick).isEqualTo(70);
      assertThat(
              entities
                  .listEntities("arena", "mov", "e.x < 10", null, null, null, null, null)
                  .getEntities())
          .map(Entity::getData)
          .containsExactly(Map.of("x", 6));
      assertThat(entities.getEntity("past", id, null, null, null).getData())
          .isEqualTo(Map.of("x", 65));
      assertThat(worlds.listWorlds().getWorlds()).hasSize(2);
      assertThatThrownBy(() -> worlds.getWorld("absent"))
          .isInstanceOf(ApiException.class)
          .hasMessageContaining("not_found");
    }
  }
}
