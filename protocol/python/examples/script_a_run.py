"""Lets a flock form, then takes its alignment away."""
import flockd

with flockd.start({"count": 120, "world": [500, 400], "max_force": 0.2, "min_speed": 0}) as flock:
    for alignment in 1, 0:
        flock.set({"weights.alignment": alignment})
        tick = flock.step(1500)
        print(f"tick {tick}: polarization {flock.metrics()['polarization']:.2f}")
