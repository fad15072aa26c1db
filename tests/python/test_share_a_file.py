"""The example in which peers flock in a space of interests."""
import runpy


def test_the_file_reaches_every_peer_that_lives(root):
    path = root / "protocol/python/examples/share_a_file.py"
    assert len(path.read_text().splitlines()) < 150
    example = runpy.run_path(str(path))
    assert (example["Network"](1).fails_in < 64).sum() == example["PEERS"] // 10
    for flocks in True, False:
        rounds, peak_load = example["spread"](1, flocks)
        assert 64 < rounds < 200 and 2 < peak_load < 30  # a peer fetches one of 64 pieces a round
