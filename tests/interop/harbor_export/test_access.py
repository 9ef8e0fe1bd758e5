import os

from tiltyard.interop.harbor_export.world.access import AccessLog


def test_a_file_that_was_read_last_of_all_is_told_of_after_the_end(tmp_path):
    (tmp_path / "note.txt").write_bytes(b"seven")
    log = AccessLog(tmp_path)
    log.watch(os.open(tmp_path / "note.txt", os.O_RDONLY), "note.txt", b"seven")
    (tmp_path / "note.txt").read_bytes()
    log.look()
    log.close()
    assert log.take() == (True, [("note.txt", b"seven", True)])
