"""Draws the light show's first figure into flock.png. Needs matplotlib."""
from matplotlib.figure import Figure

import flockd

with flockd.start("light-show") as flock:
    paths = []
    for _ in range(41):
        paths.append(flock.snapshot().positions())
        flock.step(20)
    last = flock.snapshot()

figure = Figure()
axes = figure.add_subplot(aspect="equal", xlabel="x", ylabel="z")
axes.plot([at[:, 0] for at in paths], [at[:, 2] for at in paths], color="0.8", linewidth=0.5)
axes.scatter(last.x, last.z, s=8, zorder=2)
figure.savefig("flock.png")
print("wrote flock.png")
