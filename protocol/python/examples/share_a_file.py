"""Spreads a file among peers that flock in a space of interests, beside peers that choose at
random. Each piece of the file is a point of that space, and a peer that wants it is drawn there.

In a round, each peer asks one of its contacts for one piece, and each serves two requests at most.
A tenth of the peers fail on the way.

    python3 share_a_file.py [RUNS]
"""
import sys

import numpy as np
from numpy.typing import NDArray

import flockd

PEERS, CONTACTS, UPLOADS = 200, 8, 2
SIDE = 8  # the pieces lie on a square grid
PIECES = np.indices((SIDE, SIDE)).reshape(2, -1).T + 0.5
MOST_ROUNDS = 2000
SPACE = {"world": [SIDE, SIDE], "count": PEERS, "perception_radius": SIDE / 2,
         "separation_radius": 0, "min_speed": 0, "max_speed": 1}

Indices = NDArray[np.intp]
Reals = NDArray[np.float64]


class Network:
    """Who has which piece. Peer 0 starts with the whole file, and never fails."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.has = np.zeros((PEERS, len(PIECES)), bool)
        self.has[0] = True
        self.fails_in = np.full(PEERS, MOST_ROUNDS)
        failing = self.random.choice(np.arange(1, PEERS), PEERS // 10, replace=False)
        self.fails_in[failing] = self.random.integers(1, len(PIECES), len(failing))
        self.load = np.zeros(PEERS, int)  # requests in the last round
        self.fetching = np.full(PEERS, -1)

    def choose(self, peer: int, contacts: Indices, flocks: bool) -> tuple[int, int] | None:
        """A piece, and the contact to ask for it."""
        offered = np.flatnonzero(self.has[contacts].any(0) & ~self.has[peer])
        if len(offered) == 0:
            return None
        liking = self.random.random(len(offered))
        if flocks:  # alignment: fetch what neighbours fetch
            liking += 0.5 * (self.fetching[contacts, None] == offered).any(0)
        piece = offered[liking.argmax()]
        holders = contacts[self.has[contacts, piece]]
        busy = self.random.random(len(holders))
        if flocks:  # separation: ask the least busy
            busy += 0.25 * self.load[holders]
        return int(piece), int(holders[busy.argmin()])

    def exchange(self, peers: Indices, contacts: list[Indices], flocks: bool) -> None:
        choices = [self.choose(peer, known, flocks) for peer, known in zip(peers, contacts)]
        self.load[:], self.fetching[:] = 0, -1
        for turn in self.random.permutation(len(peers)):
            if choice := choices[turn]:
                piece, holder = choice
                self.fetching[peers[turn]] = piece
                self.load[holder] += 1
                self.has[peers[turn], piece] = self.load[holder] <= UPLOADS

    def steering(self, peer: int, contacts: Indices, place: Reals, offsets: Reals) -> Reals:
        """Away from busy peers, towards peers who want the same, and towards a missing piece."""
        lacks = ~self.has[peer]
        directions = offsets / (np.linalg.norm(offsets, axis=1, keepdims=True) + 1e-9)
        busy = np.maximum(self.load[contacts] - 1, 0)
        alike = (~self.has[contacts] & lacks).sum(1) / max(lacks.sum(), 1)
        velocity: Reals = (0.3 * alike - 0.5 * busy) @ directions / CONTACTS
        interests = PIECES[lacks] if lacks.any() else PIECES
        towards = (self.random.choice(interests) - place + SIDE / 2) % SIDE - SIDE / 2
        velocity += towards / 4
        return velocity


def spread(seed: int, flocks: bool) -> tuple[int, int]:
    """The rounds until every living peer has the file, and the most requests to a peer in one."""
    network, peak = Network(seed), 0
    with flockd.World(SPACE, {"seed": seed}, threads=1) as world:
        for now in range(MOST_ROUNDS):
            if (network.fails_in == now).any():
                world.remove(np.flatnonzero(network.fails_in == now))
            peers = np.flatnonzero(network.fails_in > now)
            if network.has[peers].all():
                return now, peak
            if flocks:
                seen = world.observe(peers, CONTACTS)
                contacts = [ids[ids < PEERS].astype(np.intp) for ids in seen.neighbor_ids]
            else:
                contacts = [network.random.choice(peers[peers != peer], CONTACTS, replace=False)
                            for peer in peers]
            network.exchange(peers, contacts, flocks)
            peak = max(peak, network.load.max())
            if flocks:
                world.act(peers, velocities=[
                    network.steering(peer, known, rows[0, :2], rows[1:1 + len(known), :2])
                    for peer, known, rows in zip(peers, contacts, seen.rows)])
    raise RuntimeError(f"the file had not spread after {MOST_ROUNDS} rounds")


if __name__ == "__main__":
    seeds = range(1, 1 + (int(sys.argv[1]) if len(sys.argv) > 1 else 5))
    print(f"{PEERS} peers, {len(PIECES)} pieces; medians of {len(seeds)} runs, and their range")
    for name, flocking in ("flocking", True), ("random", False):
        rounds, load = np.transpose([spread(seed, flocking) for seed in seeds])
        print(f"{name:>8}: done in {np.median(rounds):g} rounds ({min(rounds)} to {max(rounds)}), "
              f"peak load {np.median(load):g} requests ({min(load)} to {max(load)})")
