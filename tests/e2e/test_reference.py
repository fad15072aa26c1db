import subprocess


def test_the_reference_page_follows_the_declarations(root, tmp_path):
    subprocess.run([root / "docs/write_reference.py", tmp_path / "fresh.md"], check=True)
    kept, fresh = (path.read_text() for path in (root / "docs/reference.md", tmp_path / "fresh.md"))
    assert kept == fresh, "docs/reference.md is stale; run docs/write_reference.py"
