#include "common/process.h"

#include <spawn.h>
#include <sys/wait.h>

#include <memory>
#include <system_error>

#include "common/files.h"

namespace flockd {

pid_t startProgram(std::vector<std::string> words, int input, int output, const char* complaint) {
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &streams, &own_group, argv.data(), environ);
  posix_spawnattr_destroy(&own_group);
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw std::system_error(error, std::generic_category(), complaint);
  return child;
}

std::optional<std::string> filterThrough(std::vector<std::string> words, std::string_view input,
                                         const char* complaint) {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  const File in(std::tmpfile(), std::fclose), out(std::tmpfile(), std::fclose);
  if (!in || !out || std::fwrite(input.data(), 1, input.size(), in.get()) != input.size())
    throw std::system_error(errno, std::generic_category(), "cannot write a temporary file");
  std::rewind(in.get());

  const pid_t child =
      startProgram(std::move(words), fileno(in.get()), fileno(out.get()), complaint);
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) return std::nullopt;
  const FilesRead no_input;  // it is not one of the job's
  return readFile("/dev/fd/" + std::to_string(fileno(out.get())), SIZE_MAX);
}

}  // namespace flockd
