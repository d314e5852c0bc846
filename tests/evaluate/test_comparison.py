"""`compare sheet` and `compare tally`, with sheets filled as raters fill them."""

import csv
import json
import shutil
import zipfile

import openpyxl
import pytest
from scipy.stats import binomtest
from support import execute, failure, output, run

from moses_reorder.errors import InputError
from moses_reorder.evaluate.comparison import Comparison, draw_sample, sign_test, tally
from moses_reorder.evaluate.sheets import read_sheet, write_sheet

# About an option that python-calamine for Python 3.10 lacks, and that changes nothing here.
pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

AWKWARD = ["=1+1", "+27 12", "@home", "007", "1/2", "#N/A", 'a "b", c; d', "bel\x07l", "Ëie <b>"]
SOURCE = AWKWARD + [f"sentence {n}" for n in range(11)]
# The last two are translated alike.
OLD = [f"=old {n}" for n in range(18)] + ["alike", "also  alike"]
NEW = [f"=new {n}" for n in range(18)] + ["alike", "also alike "]
FIRST_ROW = 5


@pytest.fixture
def comparison(tmp_path):
    drawn = draw_sample(SOURCE, {"old": OLD, "new": NEW})
    write_sheet(drawn, tmp_path / "blank.xlsx")
    drawn.save(tmp_path / "key")
    return drawn


def fill(folder, name="filled.xlsx", mark="x", other=None, edit=None):
    """Prefer the new system for lines 0 to 11, the old for 12 to 15, and neither for the rest."""
    book = openpyxl.load_workbook(folder / "blank.xlsx")
    for row in book.active.iter_rows(min_row=FIRST_ROW):
        for text, box in (row[2:4], row[4:6]):
            system, _, line = text.value.partition(" ")
            liked = {"=new": range(12), "=old": range(12, 16)}.get(system)
            box.value = mark if liked and int(line) in liked else other
    if edit:
        edit(book.active)
    book.save(folder / name)
    return folder / name


def votes(comparison, path):
    return tuple(tally(comparison, {"rater": read_sheet(comparison, path)}).judgements)


def test_the_sample_is_seeded_and_balanced():
    def sample(seed):
        source = [f"s{n}" if n % 2 else " " for n in range(400)]
        systems = {name: [f"{name}{n}" for n in range(400)] for name in "ab"}
        return draw_sample(source, systems, seed=seed).items

    items = sample(1)
    assert items == sample(1) != sample(2)
    assert len({item.line for item in items}) == 100
    assert sum(item.translation_a.startswith("b") for item in items) == 50
    for item in items:
        assert item.source == f"s{item.line - 1}"
        assert item.translation_a == f"{'ab'[item.swapped]}{item.line - 1}"


def test_from_files_to_the_table(tmp_path):
    for name, lines in (("source", SOURCE), ("baseline", OLD), ("reordered", NEW)):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
    output("compare", "sheet", "source", "baseline", "reordered", "-o", "blank.xlsx", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "blank.xlsx") as archive:
        inside = b"".join(map(archive.read, archive.namelist()))
    assert not any(secret in inside for secret in (b"baseline", b"reordered", b"<f>"))

    sheets = [fill(tmp_path, "ann.xlsx").name, fill(tmp_path, "ben.xlsx", mark=1).name]
    table = output("compare", "tally", "blank.key.json", *sheets, cwd=tmp_path).split("\n")
    assert table[0].split()[:3] == ["Preferred", "baseline", "reordered"]
    assert table[1].split()[2:] == ["20.0%", "60.0%", "10.0%", "10.0%", "40"]
    assert table[6].endswith("4 to 12: p = 0.0768")
    assert table[7].endswith("100.0% of the time; Fleiss's kappa 1.00")
    found = json.loads(
        output("compare", "tally", "blank.key.json", *sheets, "--json", cwd=tmp_path)
    )
    assert found["sentences"] == {"first": 4, "second": 12, "identical": 2, "no_preference": 2}


def test_text_stays_text(tmp_path, comparison):
    rows = openpyxl.load_workbook(tmp_path / "blank.xlsx").active.iter_rows(min_row=FIRST_ROW)
    cells = [row[1] for row in rows]
    assert {cell.data_type for cell in cells} == {"s"}
    assert {cell.value for cell in cells} == {text.replace("\x07", " ") for text in SOURCE}


@pytest.mark.parametrize(
    ("mark", "other"),
    [("X", " "), (" x\u00a0", "-"), (1, 0), ("1", None), (True, False), ("✔️", None), ("Yes", "no")],
)
def test_marks(tmp_path, comparison, mark, other):
    assert votes(comparison, fill(tmp_path, mark=mark, other=other)) == (4, 12, 2, 2)


def sort(sheet, columns=range(6)):
    rows = list(sheet.iter_rows(min_row=FIRST_ROW))
    values = sorted(([cell.value for cell in row] for row in rows), key=lambda row: row[1])
    for row, new in zip(rows, values, strict=True):
        for column in columns:
            row[column].value = new[column]
            if isinstance(new[column], str):
                row[column].data_type = "s"


def rearrange(sheet):
    sort(sheet)
    sheet["B5"] = "a source that the rater corrected"
    sheet.insert_rows(9, 2)
    sheet.append(["Total", None, None, 16])
    sheet.insert_cols(1)
    sheet["A6"] = "a comment"
    sheet.parent.create_sheet("Notes", 0)["A1"] = "rated on Monday"


def test_sorted_and_annotated_sheets(tmp_path, comparison):
    assert votes(comparison, fill(tmp_path, edit=rearrange)) == (4, 12, 2, 2)


def test_marking_both_is_no_preference_and_identical_rows_win_nothing(tmp_path, comparison):
    def mark_every_a(sheet):
        for row in sheet.iter_rows(min_row=FIRST_ROW):
            row[3].value = "x"

    first, second, identical, neither = votes(comparison, fill(tmp_path, edit=mark_every_a))
    preferred_b = sum(
        item.line <= 16 and item.swapped == (item.line > 12) for item in comparison.items
    )
    assert (first + second, identical, neither) == (18 - preferred_b, 2, preferred_b)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_saved_as_text(tmp_path, comparison, delimiter):
    with open(tmp_path / "sheet.csv", "w", encoding="utf-8-sig", newline="") as stream:
        rows = openpyxl.load_workbook(fill(tmp_path)).active.values
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    assert votes(comparison, tmp_path / "sheet.csv") == (4, 12, 2, 2)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice Calc")
@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_saved_by_libreoffice(tmp_path, tmp_path_factory, comparison, kind):
    profile = (tmp_path_factory.getbasetemp() / "libreoffice").as_uri()
    command = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", kind]
    execute([*command, "--outdir", tmp_path / "saved", fill(tmp_path, mark=1, edit=sort)])
    saved = tmp_path / "saved" / f"filled.{kind}"
    assert votes(comparison, saved) == (4, 12, 2, 2)
    if kind == "xlsx":
        sheet = openpyxl.load_workbook(saved, data_only=True).active
        assert {"=1+1", "007"} <= {cell.value for cell in sheet["B"]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mark": None}, "prefers no translation"),
        ({"mark": 1, "other": 2}, r"row \d+: '2.0' under '. is better' is unclear"),
        ({"mark": "✓", "other": "✗"}, r"row \d+: '.' beside '.' is unclear"),
        ({"mark": "**", "other": "*"}, "mark only the better"),
        ({"edit": lambda sheet: sort(sheet, range(1, 6))}, "sorted without the others"),
        ({"edit": lambda sheet: sheet.delete_rows(FIRST_ROW - 1)}, "no row with the headings"),
        ({"edit": lambda sheet: sheet.append([sheet["A5"].value])}, "row 25: .* twice"),
        ({"edit": lambda sheet: sheet.cell(7, 1, "?")}, "row 7: its Item has been changed"),
        ({"edit": lambda sheet: sheet.parent.copy_worksheet(sheet)}, "several filled tabs"),
    ],
)
def test_sheets_that_cannot_be_trusted(tmp_path, comparison, options, message):
    with pytest.raises(InputError, match=f"filled.xlsx: .*{message}"):
        read_sheet(comparison, fill(tmp_path, **options))


def test_the_key_of_another_sheet(tmp_path, comparison):
    other = draw_sample(SOURCE, {"new": NEW, "old": OLD})
    with pytest.raises(InputError, match="is it this sheet's key"):
        read_sheet(other, fill(tmp_path))


def test_no_sheet_is_left_without_its_key(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text(name)
    failure("compare", "sheet", *"abc", "-o", "s.xlsx", "--key", "absent/key", cwd=tmp_path)
    assert not (tmp_path / "s.xlsx").exists()


def test_the_wrong_files(tmp_path, comparison):
    sheet, key = fill(tmp_path), tmp_path / "key"
    assert Comparison.load(key) == comparison
    assert "give the key, then the sheets" in failure("compare", "tally", sheet, key)
    assert "not a readable" in failure("compare", "tally", key, key)
    assert "named twice" in failure("compare", "tally", key, sheet, sheet)


def test_deleted_rows_are_reported_and_not_counted(tmp_path, comparison):
    sheet = fill(tmp_path, edit=lambda sheet: sheet.delete_rows(FIRST_ROW, 3))
    done = run("compare", "tally", tmp_path / "key", sheet, "--json")
    assert sum(json.loads(done.stdout)["judgements"].values()) == 17
    assert done.stderr.endswith("and not counted: 3\n")


@pytest.mark.parametrize(("wins", "losses"), [(44, 55), (5, 5), (0, 9), (700, 800)])
def test_the_sign_test_is_scipy_s(wins, losses):
    assert sign_test(wins, losses) == pytest.approx(binomtest(wins, wins + losses).pvalue)


def test_agreement_worked_by_hand():
    comparison = draw_sample("1234", {"first": "aaaa", "second": "bbba"})
    items = sorted(comparison.items, key=lambda item: item.line)

    def choices(verdicts):
        return {
            item.name: None if verdict == "-" else int(item.translation_b == verdict)
            for item, verdict in zip(items, verdicts, strict=True)
        }

    result = tally(comparison, {"x": choices("aab-"), "y": choices("aab-"), "z": choices("ab--")})
    assert result.sentences == (2, 1, 1, 0)
    # Of each sentence's three pairs of raters, 3, 1 and 1 agree; the verdicts are 5 a, 3 b, 1 none.
    assert result.agreement == pytest.approx(5 / 9)
    assert result.kappa == pytest.approx((5 / 9 - 35 / 81) / (1 - 35 / 81))
    assert tally(comparison, {"x": choices("aab-")}).agreement is None
