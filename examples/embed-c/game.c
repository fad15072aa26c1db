/* A flock inside a game's loop. Build it with:
 *   cc game.c $(pkg-config --cflags --libs flockd) -o game */
#include <flockd/flockd.h>
#include <stdio.h>
#include <stdlib.h>

enum { kBoids = 200 };

static void require(int succeeded) {
  if (succeeded) return;
  fprintf(stderr, "flockd: %s\n", flockd_error());
  exit(1);
}

int main(void) {
  static float positions[3 * kBoids], velocities[3 * kBoids];

  flockd_world* world = flockd_create("{\"count\": 200, \"world\": [800, 600]}", 1);
  require(world != NULL);
  const char* cohere = "{\"cmd\": \"set\", \"values\": {\"weights.cohesion\": 0.8}}";
  require(flockd_command(world, cohere) != NULL);

  for (int frame = 0; frame < 100; ++frame) {
    require(flockd_step(world) == 0);
    require(flockd_read(world, kBoids, positions, velocities, NULL, NULL) == kBoids);
    /* A game would draw the boids here. */
  }
  printf("the first boid is at %g %g with velocity %g %g\n", positions[0], positions[1],
         velocities[0], velocities[1]);
  flockd_destroy(world);
  return 0;
}
