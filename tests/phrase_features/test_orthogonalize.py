import gzip
import json

import numpy as np
import pytest
from support import failure, output, run

from moses_reorder.errors import InputError
from moses_reorder.formats.moses_ini import MosesIni
from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform

INI = """[feature]
WordPenalty
PhraseDictionaryMemory name=TM num-features=4 path=table  # the only one
[weight]
WordPenalty0= -1
TM= 0.2 0.1 -0.3 0.4
"""


def random_logs(rows=300, columns=4, seed=0):
    rng = np.random.default_rng(seed)
    return -rng.exponential(2, (rows, columns)) - rng.exponential(2, (rows, 1))


def table_of(logs):
    return [
        f"s{n} é ||| t\u00a0{n} ||| {' '.join(f'{score:g}' for score in row)} ||| 0-0 ||| 1 1 |||"
        for n, row in enumerate(np.exp(logs))
    ]


def logs_of(lines):
    """As Moses reads them."""
    scores = np.array([line.split("|||")[2].split() for line in lines], np.float32)
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(scores.astype(float)), -100)


def largest_cosine(logs):
    units = logs / np.linalg.norm(logs, axis=0)
    return np.abs(units.T @ units - np.eye(logs.shape[1])).max()


def assert_same_model(transform, before, after):
    weights = np.linspace(-0.3, 0.5, len(transform.matrix))
    converted = transform.convert_weights(weights)
    np.testing.assert_allclose(logs_of(after) @ converted, logs_of(before) @ weights, atol=1e-4)
    np.testing.assert_allclose(transform.restore_weights(converted), weights, atol=1e-9)


def orthogonalize(lines, *options):
    done = run("orthogonalize", "-", "-", *options, stdin="\n".join(lines) + "\n")
    assert done.returncode == 0, done.stderr
    return done.stdout.split("\n")[:-1], done.stderr


@pytest.mark.parametrize("columns", [1, 2, 4, 12])
def test_equals_textbook_gram_schmidt(columns):
    table = table_of(random_logs(5000, columns))
    expected = []
    for column in logs_of(table).T:
        expected.append(column - sum(column @ v / (v @ v) * v for v in expected))
    transform = OrthogonalTransform.fit(table)
    result = list(transform.apply(table))
    np.testing.assert_allclose(logs_of(result), np.array(expected).T, atol=1e-6)
    assert largest_cosine(logs_of(result)) < 1e-5
    assert_same_model(transform, table, result)


def test_old_five_score_table_keeps_other_fields_and_order():
    table = table_of(np.column_stack([random_logs(), np.full(300, np.log(2.718))]))
    table += ["a ||| b ||| 0.1 0.2 0.3 0.4 2.718", "a [X] |||  ||| 1 1 1 1 2.718 |||  ||| {{K v}} "]
    result, notes = orthogonalize(table)

    def other_fields(lines):
        return [fields[:2] + fields[3:] for fields in (line.split("|||") for line in lines)]

    assert other_fields(result) == other_fields(table)
    assert largest_cosine(logs_of(result)) < 1e-5
    assert notes == ""


def test_nearly_parallel_columns_come_out_orthogonal():
    logs = random_logs(3000)
    table = table_of(logs[:, :1] + 1e-3 * logs)
    result = list(OrthogonalTransform.fit(table).apply(table))
    assert largest_cosine(logs_of(result)) < 1e-5


def test_dependent_columns_are_named_and_keep_the_model(tmp_path):
    first, second, third, _ = random_logs().T
    table = table_of(np.column_stack([0 * first, first, second, first + second, third]))
    result, notes = orthogonalize(table, "--save-transform", tmp_path / "t")
    assert "score 1 follows from" in notes and "score 4 follows from" in notes
    assert not logs_of(result)[:, [0, 3]].any()
    assert largest_cosine(logs_of(result)[:, [1, 2, 4]]) < 1e-5
    transform = OrthogonalTransform.load(tmp_path / "t")
    assert_same_model(transform, table, result)
    independent = table_of(random_logs(columns=5, seed=1))
    assert_same_model(transform, independent, list(transform.apply(independent)))


def test_fewer_rows_than_scores():
    table = table_of(random_logs(rows=2))
    transform = OrthogonalTransform.fit(table)
    assert transform.dependent == (2, 3)
    assert_same_model(transform, table, list(transform.apply(table)))


def test_zero_scores_and_values_past_the_floor_are_scaled_not_clipped(tmp_path):
    table = [*table_of(random_logs()), "a ||| b ||| 0 1 1e-60 1", "a ||| c ||| 1 0 1 1e+30"]
    result, notes = orthogonalize(table, "--save-transform", tmp_path / "t")
    assert "as Moses does: 3\n" in notes and "log score 1 divided by 2" in notes
    assert np.abs(logs_of(result)).max() < 87
    assert largest_cosine(logs_of(result)) < 1e-5
    assert_same_model(OrthogonalTransform.load(tmp_path / "t"), table, result)


def test_saved_transform_applies_to_another_table(tmp_path):
    table = table_of(random_logs())
    whole, _ = orthogonalize(table, "--save-transform", tmp_path / "t")
    assert orthogonalize(table[5:9], "--transform", tmp_path / "t")[0] == whole[5:9]
    arguments = "orthogonalize", "-", tmp_path / "out", "--transform", tmp_path / "t"
    message = failure(*arguments, stdin=f"{table[0]}\na ||| b ||| 0 1 1 1\n")
    assert "line 2: score 1 would be exp(-100)" in message
    assert "2 scores, but the transform is for 4" in failure(*arguments, stdin="a ||| b ||| 1 1\n")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "change", [{"format": "other 2"}, {"matrix": [[0]]}, {"matrix": 3}, {"dependent": [9]}]
)
def test_damaged_transform(tmp_path, change):
    OrthogonalTransform(np.eye(2)).save(path := tmp_path / "t")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match="--save-transform"):
        OrthogonalTransform.load(path)


def test_ems_hook_adds_gz_to_both_names_and_reads_a_windows_file(tmp_path):
    table = table_of(random_logs())
    saved = "\ufeff" + "\r\n".join([*table[:5], "", *table[5:]])
    (tmp_path / "table.1.gz").write_bytes(gzip.compress(saved.encode()))
    assert output("orthogonalize", "table.1", "pruned.1", cwd=tmp_path) == ""
    written = gzip.decompress((tmp_path / "pruned.1.gz").read_bytes()).decode()
    assert written.split("\n")[:-1] == list(OrthogonalTransform.fit(table).apply(table))


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("a b c", "expected a table row"),
        ("a ||| b |||  ||| 0-0", "expected a table row"),
        ("a ||| b ||| 0.1 0.2", "2 scores, but the rows above have 4"),
        ("a ||| b ||| 0,1 1 1 1", "must hold the scores"),
        ("a ||| b ||| -2.3 1 1 1", "not their logs"),
        ("a ||| b ||| nan 1 1 1", "not from 0"),
        ("a ||| b ||| 1e40 1 1 1", "not from 0"),
    ],
)
@pytest.mark.parametrize("line", [3, 2049])
def test_bad_rows_are_named(row, problem, line):
    table = ["", *["a ||| b ||| 1 0.5 1 1"] * (line - 2), row]
    with pytest.raises(InputError, match=f"^line {line}: .*{problem}"):
        OrthogonalTransform.fit(table)


def test_ini_points_at_the_new_table_with_converted_weights(tmp_path):
    table = table_of(random_logs())
    (tmp_path / "table").write_text("\n".join(table), "utf-8")
    two_tables = INI.replace("[weight]", "PhraseDictionaryMemory path=x\n[weight]")
    (tmp_path / "moses.ini").write_text(two_tables)
    output("orthogonalize", "table", "new", "--ini", "moses.ini", cwd=tmp_path)
    ini = MosesIni.read(tmp_path / "new.ini")
    assert [t.options["path"] for t in ini.phrase_tables()] == [str(tmp_path / "new"), "x"]
    assert ini.weights("WordPenalty0") == [-1]
    totals = logs_of((tmp_path / "new").read_text("utf-8").splitlines()) @ ini.weights("TM")
    np.testing.assert_allclose(totals, logs_of(table) @ [0.2, 0.1, -0.3, 0.4], atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["table", "moses.gz", "--ini", "moses.ini"], "would overwrite moses.ini"),
        (["table", "table"], "would overwrite table"),
        (["table", "a b", "--ini", "moses.ini"], "path with a space"),
        (["table", "new", "--ini", "table"], "not a moses.ini"),
        (["table", "new", "--ini", "moses.ini"], "4 weights for the phrase table, but there are 2"),
        (["table", "new", "--ini", "moses.ini", "--feature", "X"], "unknown phrase table 'X'"),
        (["-", "new"], "no rows"),
    ],
)
def test_refusals_write_nothing(tmp_path, arguments, problem):
    files = {"table": "a ||| b ||| 0.5 0.1\n", "moses.ini": INI}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert problem in failure("orthogonalize", *arguments, cwd=tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
