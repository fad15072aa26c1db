/* The C API of flockd: a simulation inside the calling program. Link with -lflockd.
 *
 * A call that fails returns NULL or -1 and changes nothing; flockd_error() then gives the cause.
 * One thread at a time may use a world. Different worlds are independent. All text is UTF-8. */
#ifndef FLOCKD_FLOCKD_H
#define FLOCKD_FLOCKD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct flockd_world flockd_world;

/* The release, such as "0.1.0". */
const char* flockd_version(void);

/* The message of the last call that failed on this thread. */
const char* flockd_error(void);

/* `scenario` is a JSON object, the path of a scenario file, or the name of a shipped scenario.
 * `threads` is how many step the world: 1 for the calling thread alone, 0 for one on each core. */
flockd_world* flockd_create(const char* scenario, int threads);

/* Does nothing with NULL. */
void flockd_destroy(flockd_world* world);

/* Applies a JSON command, such as {"cmd": "spawn", "count": 10}, and returns its JSON reply.
 * The world owns the reply, until the next flockd_command() or flockd_news() on it. */
const char* flockd_command(flockd_world* world, const char* command);

/* Advances the world by one tick, and returns 0. */
int flockd_step(flockd_world* world);

/* Returns {"events": [...], "warnings": [...]} of the last step, or of the start if there has been
 * no step. The text lasts as long as a reply does. */
const char* flockd_news(flockd_world* world);

/* The number of agents. Steps and commands may change it. */
int64_t flockd_count(flockd_world* world);

/* Copies every agent into the caller's buffers, in order of id, and returns their number.
 * It fails if there are more than `capacity` agents. A buffer that is NULL is skipped.
 * `positions` and `velocities` take x, y and z for each agent; z is 0 in a 2-D world.
 * `species` takes indices into the scenario's list of species. */
int64_t flockd_read(flockd_world* world, size_t capacity, float* positions, float* velocities,
                    uint32_t* ids, uint32_t* species);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
