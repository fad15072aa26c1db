#pragma once

#include <memory>
#include <utility>

namespace flockd::viewer {

// Throws unless a window can be opened, where SFML would abort. Keep the result until the window
// is open: an X server starts afresh when its last client leaves, and refuses others meanwhile.
[[nodiscard]] std::shared_ptr<void> connectToDisplay();

// Its width and height, over all monitors. SFML swaps the two on some servers.
std::pair<int, int> screenSize();

}  // namespace flockd::viewer
