"""Draws the light show's first figure into flock.png. Needs matplotlib."""
from matplotlib.figure import Figure

import flockd

with flockd.start("light-show") as flock:
    paths = []
    for _ in range(35):
        paths.append(flock.snapshot().positions())
        flock.step(10)
    last = flock.snapshot()

figure = Figure()
axes = figure.add_subplot(aspect="equal", xlim=(0, last.world[0]), ylim=(last.world[1], 0))
axes.plot([at[:, 0] for at in paths], [at[:, 1] for at in paths], color="0.8", linewidth=0.5)
axes.scatter(last.x, last.y, s=8, zorder=2)
figure.savefig("flock.png")
print("wrote flock.png")
