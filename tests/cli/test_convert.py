from numpy.testing import assert_array_equal

import rocktui
from rocktui import examples
from rocktui.cli import execute

READERS = str(examples.paths()["readers.lrc"])


def test_a_chain_of_formats_keeps_the_ratings(tmp_path):
    source = READERS
    for name in ["a.csv", "b.imrmc", "c.lrc"]:
        assert execute(["convert", source, str(tmp_path / name)]) == 0
        source = str(tmp_path / name)
    study = rocktui.read(READERS)
    assert_array_equal(rocktui.read(source).select(study.treatments).ratings, study.ratings)


def test_loss_is_refused_until_less_is_selected(tmp_path, capfd):
    target = tmp_path / "one.rockit"
    assert execute(["convert", READERS, str(target)]) == 2
    assert "5 readers" in capfd.readouterr().err and not target.exists()
    assert execute(["convert", READERS, "-", "--to", "rockit", "--only-reader", "R2"]) == 0
    assert capfd.readouterr().out.splitlines()[1:3] == ['"Film" "Digital"', "Large Large"]


def test_a_file_is_replaced_only_by_force_and_never_the_input(tmp_path):
    target = tmp_path / "copy.csv"
    target.write_text("precious")
    assert execute(["convert", READERS, str(target)]) == 2
    assert target.read_text() == "precious"
    assert execute(["convert", READERS, str(target), "--force"]) == 0
    assert target.read_text().startswith("reader,treatment,case,truth,rating\n")
    assert execute(["convert", str(target), str(target), "--force"]) == 2


def test_names_cannot_act_on_a_terminal(tmp_path, capsys, monkeypatch):
    (path := tmp_path / "in.csv").write_text("truth,\x1b[2JA,B\n0,1,2\n1,3,4\n1,5,6\n")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert execute(["convert", str(path), "-"]) == 0
    assert "\\x1b[2JA" in capsys.readouterr().out
