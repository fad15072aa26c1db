"""Lets a flock form, then takes its alignment away."""
import flockd

with flockd.start("classic") as flock:
    for alignment in 1, 0:
        flock.set({"weights.alignment": alignment})
        tick = flock.step(1500)
        print(f"tick {tick}: polarization {flock.metrics()['polarization']:.2f}")
